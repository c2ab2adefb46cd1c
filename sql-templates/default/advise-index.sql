-- The statement that explain advises for a missing index. It is never run.
create index {index} on {table} ({columns});
