-- The definitions are read under the lock, so that a script restores what it found and not what its compiler did.
-- They wait in a setting that ends with the transaction.
do $$
declare
  target regclass := {table};
  chosen name[] := array[
{chosen}
  ];
  lifted record;
  drops text[] := array[]::text[];
  restores text[] := array[]::text[];
  command text;
begin
  for lifted in
    select * from (
{definitions}
    ) present where name = any (chosen) and obstacle is null order by rank, name
  loop
    if lifted.kind = 'INDEX' then
      -- A partitioned index is made on each table alone and then attached, which keeps the name of each part.
      restores := restores || array(
        select statement
        from pg_index x, unnest((
{index_statements}
        )) with ordinality s (statement, place)
        where x.indexrelid = any (lifted.object || array(select relid::oid from pg_partition_tree(lifted.object)))
        order by x.indexrelid, place
      ) || array(
        select format('alter index %s attach partition %s', parentrelid, relid)
        from pg_partition_tree(lifted.object) where level > 0 order by level desc);
    else
      restores := restores || array_remove(array[
        format('alter table %s add constraint %I %s', target, lifted.name, lifted.spelled),
        format('comment on constraint %I on %s is ', lifted.name, target)
          || quote_literal(obj_description(lifted.object, 'pg_constraint'))], null);
    end if;
    drops := drops || case
      when lifted.spelled like 'CREATE %' then format('drop index %s', lifted.object::regclass)
      else format('alter table %s drop constraint %I', target, lifted.name) end;
  end loop;
  perform set_config('steelyard.restores', restores::text, true);
  foreach command in array drops loop
    execute command;
  end loop;
end $$;
