-- A transaction keeps the tables that it has named from being truncated or altered.
select 1 from {table} limit 0;
