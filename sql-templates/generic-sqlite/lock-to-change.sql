-- SQLite waits for its one write lock only if the transaction has read nothing yet.
delete from {table} where 0;
