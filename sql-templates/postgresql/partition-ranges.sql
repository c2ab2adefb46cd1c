-- The bounds of each range partition of {table}, whose key is one column of {type}. NULL stands for no bound.
select oid::regclass as part,
  cast(nullif(btrim(bound[1], ''''), 'MINVALUE') as {type}) as low,
  cast(nullif(btrim(bound[2], ''''), 'MAXVALUE') as {type}) as high
from (
  select oid, regexp_match(pg_get_expr(relpartbound, oid), 'FROM \((.*)\) TO \((.*)\)') as bound
  from pg_class join pg_inherits on inhrelid = oid
  where inhparent = {table}
  offset 0
) bounds
where bound is not null;
