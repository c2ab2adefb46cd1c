-- The statements that make the index x again, on the table {on} and under the name {named}. pg_get_indexdef and
-- pg_get_constraintdef alone would lose a key's options, the tablespace, comments, marks and statistics targets.
select array_remove(array[
    format('set local default_tablespace = %L',
      coalesce((select spcname from pg_tablespace where oid = i.reltablespace), '')),
    case when u.oid is null
      then format('create %sindex %I on only %s using %s', case when x.indisunique then 'unique ' end, n.name, n.owner,
        substr(n.definition, strpos(n.definition, n.marker) + length(n.marker)))
      else format('alter table only %s add constraint %I %s', n.owner, n.name,
        regexp_replace(pg_get_constraintdef(u.oid), '( DEFERRABLE)?( INITIALLY DEFERRED)?$',
          coalesce(' with (' || array_to_string(i.reloptions, ', ') || ')', '') || '\&')) end,
    'comment on index ' || n.path || ' is ' || quote_literal(obj_description(i.oid, 'pg_class')),
    format('comment on constraint %I on %s is ', n.name, n.owner) || quote_literal(obj_description(u.oid, 'pg_constraint')),
    case when x.indisclustered then format('alter table only %s cluster on %I', n.owner, n.name) end,
    case when x.indisreplident then format('alter table only %s replica identity using index %I', n.owner, n.name) end
  ], null) || array(
    select format('alter index %s alter column %s set statistics %s', n.path, attnum, attstattarget)
    from pg_attribute where attrelid = i.oid and attstattarget >= 0 and x.indkey[attnum - 1] = 0)
from pg_class i
left join pg_constraint u on u.conindid = i.oid and u.contype in ('p', 'u'),
lateral (
  select {on} as owner, {named} as name, format('%s.%I', i.relnamespace::regnamespace, {named}) as path,
    pg_get_indexdef(i.oid) as definition,
    (select format('.%I USING ', relname) from pg_class where oid = x.indrelid) as marker) n
where i.oid = x.indexrelid;
