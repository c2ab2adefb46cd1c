-- Pins every setting that changes a value. Of the server's modes, only those stay that users' own SQL may rely on.
set names utf8mb4;
set time_zone = '+00:00', sql_mode = concat_ws(',',
  'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
  nullif(regexp_substr(@@sql_mode, 'ANSI_QUOTES'), ''), nullif(regexp_substr(@@sql_mode, 'PIPES_AS_CONCAT'), ''));
set collation_connection = if(@@collation_database rlike '^utf8mb4.*_c[is]$', @@collation_database, @@collation_connection);
set sql_notes = 0, sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
  group_concat_max_len = 1073741824, max_sort_length = 16384, sort_buffer_size = cast(greatest(@@sort_buffer_size, 16777216) as unsigned);
set optimizer_switch = 'loosescan=off';
