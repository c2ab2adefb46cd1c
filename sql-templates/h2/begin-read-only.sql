set session characteristics as transaction isolation level snapshot;
set autocommit off;
