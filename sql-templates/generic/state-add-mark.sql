insert into {marks} (mark_id, source_table, source_column, target_tables)
select {id}, {source}, {column}, {targets}
from (select count(*) as known from {marks} where mark_id = {id}) m
where m.known = 0;
