-- Of the incoming keys in {stage}, leaves those that no replaceable partition holds or will be made to hold.
create index on {stage} ({columns});
do $$
declare
  leaf record;
begin
  for leaf in
{leaves}
  loop
    execute format('delete from %s where %s', {stage_name}, leaf.holds);
  end loop;
end $$;
delete from {stage} k where {gets_partition};
analyze {stage};
