analyze table {table};
