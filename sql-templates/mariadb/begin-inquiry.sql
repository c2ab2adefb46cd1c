start transaction read only;
