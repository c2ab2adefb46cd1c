-- The snapshot is taken at the first read, which comes after the locks.
set transaction isolation level repeatable read;
start transaction;
