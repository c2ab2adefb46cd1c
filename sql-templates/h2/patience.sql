set lock_timeout 30000;
