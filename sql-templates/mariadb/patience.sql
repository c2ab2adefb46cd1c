set lock_wait_timeout = 30, innodb_lock_wait_timeout = 30;
-- A reader may have to wait for the load at the other end.
set net_write_timeout = 3600, net_read_timeout = 3600;
-- At this level a join uses an index if it has one, and otherwise a hash table.
set /*M! join_cache_level = 6, join_buffer_space_limit = 268435456, */ join_buffer_size = 33554432,
  tmp_table_size = if(@@tmp_table_size > 134217728, @@tmp_table_size, cast(134217728 as unsigned)),
  max_heap_table_size = if(@@max_heap_table_size > 134217728, @@max_heap_table_size, cast(134217728 as unsigned));
