delete from {journal} where table_name = {table_name} and definition_name = {definition_name};
commit;
