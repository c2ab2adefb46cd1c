merge into {turns} (table_name, format_version) key (table_name) values ({table_name}, 1);
