replace into {journal} values ({table_name}, {definition_name}, {place}, {version}, {statement}, connection_id());
