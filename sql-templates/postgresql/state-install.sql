-- IF NOT EXISTS alone needs the right to create tables even if they are there, and fails if two runs try it at once.
do $$
begin
if exists (select from unnest(array[{names}]) name where to_regclass(name) is null) then
perform pg_advisory_xact_lock(hashtext('steelyard_state'));
{statements};
end if;
end $$;
