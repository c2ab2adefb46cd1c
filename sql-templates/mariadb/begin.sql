-- The snapshot is taken at the first read, which comes after the locks. Autocommit is off for what follows a user's DDL.
set session transaction isolation level repeatable read;
set autocommit = 0;
start transaction;
