-- Never CASCADE: a view on a partition fails the load. Detaching first releases the foreign keys that refer to {table}.
do $$
declare
  expired regclass;
begin
  foreach expired in array array(
    select part from (
{ranges}
    ) r where high <= {bound} order by high)
  loop
    execute format('alter table %s detach partition %s', {table}, expired);
    execute format('drop table %s', expired);
  end loop;
end $$;
