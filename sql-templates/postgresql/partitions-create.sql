do $$
declare
  target pg_class := (select c from pg_class c where oid = {table});
  covered tstzmultirange := {taken};
  edges timestamptz[] := array(select upper(span) from unnest(covered) span where not upper_inf(span) order by 1);
  missing tstzrange;
  stem text;
  path text;
  attempt integer;
begin
  -- One row stands for all that share its period and lie between the same two partitions.
  foreach missing in array array(
    select {gap}
    from (
      select min(moment) as moment
      from (select r.{key}::timestamptz as moment from {rows} r) r
      where isfinite(moment) and not covered @> moment
      group by date_trunc({period}, moment), width_bucket(moment, edges)) incoming
    order by 1)
  loop
    -- A longer name would be cut short, and lose its date.
    stem := target.relname;
    while octet_length(stem) > 46 loop
      stem := left(stem, -1);
    end loop;
    stem := stem || to_char(lower(missing), {suffix});
    path := format('%s.%I', target.relnamespace::regnamespace, stem);
    attempt := 1;
    while to_regclass(path) is not null or to_regtype(path) is not null loop
      attempt := attempt + 1;
      path := format('%s.%I', target.relnamespace::regnamespace, stem || '_' || attempt);
    end loop;
    execute format('create table %s partition of %s for values from (%L) to (%L)',
      path, target.oid::regclass, lower(missing)::{type}, upper(missing)::{type});
    execute format('alter table %s owner to %s', path, target.relowner::regrole);
  end loop;
end $$;
