-- Readers wait only from the first DROP or TRUNCATE on, and the replacements are built and indexed before that.
do $$
declare
  target regclass := {table};
  inserting text := {inserting};
  incoming text := {rows};
  usual_tablespace text := current_setting('default_tablespace');
  leaf record;
  reference record;
  fresh text;
  command text;
  swaps text[] := array[]::text[];
  truncations text[] := array[]::text[];
  deleting text := 'false';
  in_place text := 'false';
  orphans boolean;
begin
  for leaf in
    select c.*, c.oid::regclass as part, pg_get_partition_constraintdef(c.oid) as holds,
{way} as way
    from pg_class c where c.oid = any (current_setting('steelyard.replaced')::oid[]) order by c.oid
  loop
    if leaf.way <> 'swap' then
      in_place := in_place || ' or ' || leaf.holds;
      if leaf.way = 'truncate' then
        truncations := truncations || format('truncate %s', leaf.part);
      else
        deleting := deleting || ' or ' || leaf.holds;
      end if;
      -- A foreign key that refers to the partition itself might cascade.
      for reference in
        select conname, conrelid::regclass as child, (
          select string_agg(format('k.%I = t.%I', k.attname, t.attname), ' and ')
          from unnest(conkey, confkey) pair (child, parent)
          join pg_attribute k on (k.attrelid, k.attnum) = (conrelid, pair.child)
          join pg_attribute t on (t.attrelid, t.attnum) = (confrelid, pair.parent)) as refers
        from pg_constraint
        where contype = 'f' and conparentid = 0 and confdeltype not in ('a', 'r') and confrelid <> target
          and confrelid in (select relid from pg_partition_ancestors(leaf.part))
      loop
        execute format('select exists (select from %s t join %s k on %s)', leaf.part, reference.child, reference.refers)
          into orphans;
        if orphans then
          raise exception 'rows to delete that % refers to through %', reference.child, reference.conname;
        end if;
      end loop;
      continue;
    end if;
    fresh := format('%s.steelyard_fresh_%s', leaf.relnamespace::regnamespace, leaf.oid);
    set local default_tablespace = '';
    -- The check spares ATTACH its scan. The table is logged, or a crash would empty the partition.
    execute format('create table %s (like %s including all excluding indexes excluding identity, '
      'constraint steelyard_bound check (%s))%s',
      fresh, leaf.part, leaf.holds, ' with (' || array_to_string(leaf.reloptions, ', ') || ')');
    execute format('insert into %s %s from %s r where %s', fresh, inserting, incoming, leaf.holds);
    foreach command in array array(
      select statement
      from pg_index x, unnest((
{index_statements}
      )) with ordinality s (statement, place)
      where x.indrelid = leaf.oid order by x.indexrelid, place)
    loop
      execute command;
    end loop;
    swaps := swaps || array[
      format('drop table %s', leaf.part),
      format('alter table %s rename to %I', fresh, leaf.relname),
      format('comment on table %s is %L', leaf.part, obj_description(leaf.oid, 'pg_class'))
    ] || array(
      select format('alter index %s.steelyard_fresh_%s rename to %I', relnamespace::regnamespace, oid, relname)
      from pg_index join pg_class on oid = indexrelid where indrelid = leaf.oid
    ) || array[
      format('alter table %s attach partition %s %s', (select inhparent::regclass from pg_inherits where inhrelid = leaf.oid),
        leaf.part, pg_get_expr(leaf.relpartbound, leaf.oid)),
      format('alter table %s drop constraint steelyard_bound', leaf.part)];
  end loop;
  foreach command in array swaps || truncations loop
    execute command;
  end loop;
  perform set_config('default_tablespace', usual_tablespace, true);
  if deleting <> 'false' then
    execute format('delete from %s where %s', target, deleting);
  end if;
  if in_place <> 'false' then
    execute format('insert into %s %s from %s r where %s',
      target, inserting, incoming, case when cardinality(swaps) = 0 then 'true' else in_place end);
  end if;
end $$;
