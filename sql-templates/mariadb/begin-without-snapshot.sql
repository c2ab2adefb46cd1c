-- Only at this level does INSERT ... SELECT leave the rows that it reads unlocked.
set session transaction isolation level read committed;
start transaction;
