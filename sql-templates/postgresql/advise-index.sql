create index on {table} ({columns});
