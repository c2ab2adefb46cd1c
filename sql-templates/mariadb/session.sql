-- Pins every setting that changes a value. Of the server's modes, only those stay that users' own SQL may rely on.
set names utf8mb4;
set time_zone = '+00:00', sql_mode = concat_ws(',',
  'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_AUTO_VALUE_ON_ZERO',
  'NO_ENGINE_SUBSTITUTION,TIME_ROUND_FRACTIONAL',
  if(find_in_set('ANSI_QUOTES', @@sql_mode), 'ANSI_QUOTES', null),
  if(find_in_set('PIPES_AS_CONCAT', @@sql_mode), 'PIPES_AS_CONCAT', null));
-- Literals then mix with the database's columns.
set collation_connection = if(
  @@character_set_database = 'utf8mb4' and @@collation_database not like '%bin', @@collation_database, @@collation_connection);
-- Warnings fail a run, so notes must not crowd them out.
set sql_notes = 0, max_error_count = 64, sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1,
  sql_select_limit = 18446744073709551615, default_regex_flags = '', group_concat_max_len = 1073741824,
  /*M!101108 innodb_snapshot_isolation = on, */ max_sort_length = 16384,
  sort_buffer_size = greatest(@@sort_buffer_size, 16777216);
-- Index condition pushdown has taken 'A' for 'a', whatever the collation of the condition. The other two are a precaution.
set optimizer_switch = 'subquery_cache=off,loosescan=off,index_condition_pushdown=off';
