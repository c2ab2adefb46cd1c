-- A long text is indexed by its beginning.
select coalesce(concat('alter table ', {stage_name}, ' add index (',
  group_concat('`', replace(column_name, '`', '``'), '`', if(character_maximum_length > 100, '(100)', '')), ')'), 'do 0')
into @steelyard_statement
from information_schema.columns
where table_schema = {schema} and table_name = {table} and data_type <> 'json'
  and (column_name in ({names}) or concat('`', column_name, '`') in ({names}));
prepare steelyard_statement from @steelyard_statement;
execute steelyard_statement;
