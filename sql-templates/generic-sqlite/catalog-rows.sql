-- Each entry starts with its index's rows. The table exists only once ANALYZE has run.
select max(cast(stat as integer)) as estimated_rows from sqlite_stat1 where tbl = {table_name};
