-- Finds the partitions that {rows} fall in, and leaves them in settings that end with the transaction.
do $$
declare
  incoming text := {rows};
  leaf record;
  arriving bigint;
  strays bigint;
  replaced oid[] := array[]::oid[];
  covered text := 'false';
  deleted bigint;
begin
  -- Each partition looks for its own rows, which is one pass each without an index.
  if (select count(*) > 8 from pg_partition_tree({table})) then
    create index on {stage} ({columns});
  end if;
  execute format('select count(*) from %s r', incoming) into strays;
  for leaf in
{leaves}
  loop
    execute format('select count(*) from %s r where %s', incoming, leaf.holds) into arriving;
    continue when arriving = 0;
    strays := strays - arriving;
    replaced := replaced || leaf.part::oid;
    covered := covered || ' or ' || leaf.holds;
  end loop;
  if strays > 0 and not {judged} then
    raise check_violation using message = {complaint};
  end if;
  execute format('select count(*) from %s where %s', {old_rows}, covered) into deleted;
  perform set_config('steelyard.replaced', replaced::text, true), set_config('steelyard.covered', covered, true),
    set_config('steelyard.deleted', deleted::text, true);
end $$;
