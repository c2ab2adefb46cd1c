insert into {marks} (mark_id, source_table, source_column, target_tables)
select {id}, {source}, {column}, {targets}
where not exists (select 1 from {marks} where mark_id = {id})
on conflict do nothing;
