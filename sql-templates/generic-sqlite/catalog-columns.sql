select
  c.name as column_name,
  c.type as type_name,
  c.dflt_value as column_def,
  case when c.dflt_value is not null then 'YES' end as is_pure_default,
  case when c."notnull" or c.is_rowid then 'NO' end as is_nullable,
  case when c.is_rowid then 'YES' end as is_autoincrement,
  case when c.hidden > 1 then 'YES' end as is_generatedcolumn
from (
-- A primary key with no index of its own is the rowid, which numbers new rows.
  select *, pk > 0 and not exists (select 1 from pragma_index_list({table_name}) where origin = 'pk') as is_rowid
  from pragma_table_xinfo({table_name})
) c;
