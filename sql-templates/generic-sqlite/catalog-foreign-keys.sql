-- The driver gives no names by which to tell two keys to one table apart.
select
  child.name as fktable_name,
  f."from" as fkcolumn_name,
  parent.name as pktable_name,
  c.name as pkcolumn_name,
  f.seq as key_seq,
  child.name || '_' || (select group_concat("from", '_') from pragma_foreign_key_list(child.name) where id = f.id)
    || '_fkey' as fk_name
from sqlite_master child
join pragma_foreign_key_list(child.name) f
join sqlite_master parent on parent.type = 'table' and parent.name = f."table" collate nocase
join pragma_table_info(parent.name) c on coalesce(c.name = f."to" collate nocase, c.pk = f.seq + 1)
where child.type = 'table' and {table_name} in (child.name, parent.name);
