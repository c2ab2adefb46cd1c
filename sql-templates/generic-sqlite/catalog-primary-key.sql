select c.name as column_name, c.pk as key_seq, nullif(upper(x.coll), 'BINARY') as collation_name
from pragma_table_info({table_name}) c
left join pragma_index_xinfo((select name from pragma_index_list({table_name}) where origin = 'pk')) x
  on x.name = c.name and x.key
where c.pk > 0;
