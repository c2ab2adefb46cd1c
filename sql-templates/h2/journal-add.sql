merge into {journal} key (table_name, definition_name, place)
values ({table_name}, {definition_name}, {place}, {version}, {statement}, session_id());
