analyze table {table} persistent for all;
