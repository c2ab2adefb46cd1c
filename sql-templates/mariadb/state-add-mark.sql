insert into {marks} (mark_id, source_table, source_column, target_tables)
values ({id}, {source}, {column}, {targets})
on duplicate key update mark_id = mark_id;
