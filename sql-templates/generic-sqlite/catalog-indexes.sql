-- The driver would pass a partial index for a whole one.
select
  case when i.origin = 'c' then i.name
    else {table_name} || '_' || (select group_concat(name, '_') from pragma_index_info(i.name)) || '_key' end as index_name,
  not i."unique" as non_unique,
  x.seqno as ordinal_position,
  x.name as column_name,
  nullif(upper(x.coll), 'BINARY') as collation_name
from pragma_index_list({table_name}) i
join pragma_index_xinfo(i.name) x
where x.key and not i.partial;
