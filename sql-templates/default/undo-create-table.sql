-- For a database in which DDL commits: the rows are rolled back first.
rollback;
drop table {target};
