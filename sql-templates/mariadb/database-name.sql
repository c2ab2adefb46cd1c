select database();
