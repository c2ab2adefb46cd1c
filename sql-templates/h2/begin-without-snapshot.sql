-- Under a snapshot, H2 2.5 misreads an index backwards once the transaction has changed it: max(id) misses new rows,
-- and ORDER BY id DESC repeats updated ones.
set session characteristics as transaction isolation level read committed;
set autocommit off;
