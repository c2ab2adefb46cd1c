do $$
declare
  target pg_class := (select c from pg_class c where oid = {table});
  missing tstzrange;
  stem text;
  path text;
  attempt integer;
begin
  foreach missing in array array(
    select distinct {gap}
    from (select distinct r.{key}::timestamptz as moment from {rows} r) incoming
    order by 1)
  loop
    continue when missing is null;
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
