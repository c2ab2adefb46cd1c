lock table {table} in share row exclusive mode;
