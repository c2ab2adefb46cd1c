delete from {table} where 0;
