-- The keys, indexes, checks and foreign keys of {table}, in the order in which they are restored, each with what keeps
-- it in force. Kinds are chosen by name, since PostgreSQL 18 lists NOT NULL as a constraint too.
with tree as (
  select c.* from pg_class c
  where c.oid = {table} or c.oid in (select relid from pg_partition_tree({table}))
), definition as (
  select 1 as rank, c.relname as name, coalesce(pg_get_constraintdef(k.oid), pg_get_indexdef(c.oid)) as spelled,
    0::oid as parent, c.oid as object, parts.objects,
    case
      when c.relispartition then 'it is inherited'
      when r.indisexclusion then 'it is checked row by row in any case'
      when not parts.valid then 'it is not valid'
      when not parts.allowed then 'the user may not create it'
      when parts.identifies and (current_setting('wal_level') = 'logical' or exists (select from pg_publication))
        then 'replication identifies rows by it'
    end as obstacle
  from pg_index r
  join pg_class c on c.oid = r.indexrelid
  left join pg_constraint k on k.conindid = c.oid and k.contype in ('p', 'u', 'x'),
  lateral (
    select array_agg(i.oid) || array_agg(u.oid) as objects, bool_and(x.indisvalid) as valid,
      bool_or(x.indisprimary or x.indisreplident) as identifies,
      bool_and(has_schema_privilege(i.relnamespace, 'create')
        and (i.reltablespace = 0 or has_tablespace_privilege(i.reltablespace, 'create'))) as allowed
    from pg_index x
    join pg_class i on i.oid = x.indexrelid
    left join pg_constraint u on u.conindid = i.oid and u.contype in ('p', 'u')
    where i.oid = any (c.oid || array(select relid::oid from pg_partition_tree(c.oid)))) parts
  where r.indrelid = {table}
  union all
  select case k.contype when 'c' then 2 else 3 end, k.conname, pg_get_constraintdef(k.oid), k.confrelid, k.oid,
    array[k.oid],
    case
      when k.coninhcount > 0 or k.conparentid <> 0 then 'it is inherited'
      when not k.convalidated then 'it is NOT VALID'
      when k.confrelid in (select oid from tree) then 'it refers to its own table'
      when k.contype = 'f' and not has_table_privilege(k.confrelid, 'references') then 'the user may not create it'
      when exists (select from pg_trigger where tgconstraint = k.oid and tgenabled <> 'O') then 'it is switched off'
      when k.contype = 'c' and exists (select from pg_inherits where inhparent = k.conrelid and inhrelid not in (select oid from tree))
        then 'other tables inherit it'
      when exists (
        select from pg_constraint o left join pg_constraint above on above.oid = o.conparentid
        where o.conrelid in (select oid from tree) and o.oid <> k.oid and k.conname in (o.conname, above.conname)
          and (o.conname <> k.conname or obj_description(o.oid, 'pg_constraint') is not null))
        then 'a partition has its own name or comment for it'
    end
  from pg_constraint k
  where k.conrelid = {table} and k.contype in ('c', 'f')
    and not exists (select from pg_constraint o where o.oid = k.conparentid and o.conrelid = k.conrelid)
)
select d.rank, (array['INDEX', 'CHECK', 'FOREIGN_KEY'])[d.rank] as kind, d.name, d.spelled, d.parent, d.object,
  coalesce(
    (select 'the user does not own ' || min(relname) from tree where not pg_has_role(relowner, 'usage')),
    (select min(relname) || ' is not an ordinary table' from tree where relkind not in ('r', 'p')),
    (select 'it belongs to an extension' from pg_depend
      where classid = 'pg_class'::regclass and objid = any (d.objects || {table}::oid) and deptype in ('e', 'x') limit 1),
    (select min(pg_describe_object(classid, objid, 0)) || ' depends on it' from pg_depend
      where refclassid in ('pg_class'::regclass, 'pg_constraint'::regclass) and refobjid = any (d.objects) and deptype = 'n'),
    d.obstacle) as obstacle
from definition d;
