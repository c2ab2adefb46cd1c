-- How the partition c of the table target makes way. A swap is for one that nothing tells from a plain copy.
case
  when c.relkind <> 'r' or not has_table_privilege(c.oid, 'truncate')
    or exists (select from pg_class where oid = target and (relrowsecurity or relhasrules))
    or exists (select from pg_constraint where contype = 'f' and confrelid = c.oid)
    or exists (select from pg_trigger where tgrelid = c.oid and tgdeferrable)
    or exists (select from pg_publication where pubviaroot)
    then 'delete'
  when not {swappable}
    or pg_get_userbyid(c.relowner) <> current_user or not has_schema_privilege(c.relnamespace, 'create')
    or c.relacl is not null or exists (select from pg_default_acl where defaclrole = c.relowner and defaclobjtype = 'r')
    or c.relpersistence <> 'p' or c.reltablespace <> 0 or c.relrowsecurity or c.relforcerowsecurity
    or c.relreplident not in ('d', 'i') or exists (select from pg_publication)
    or c.relam <> (select oid from pg_am where amname = current_setting('default_table_access_method'))
    or exists (select from pg_class where oid = c.reltoastrelid and reloptions is not null)
    or exists (
      select from pg_partition_ancestors(c.oid) above join pg_class a on a.oid = above.relid
      where not pg_has_role(a.relowner, 'usage')
        or exists (select from pg_trigger where tgrelid = a.oid and (not tgisinternal or tgenabled <> 'O')))
    or exists (
      select from pg_attribute a join pg_attribute above on above.attrelid = target and above.attname = a.attname
      where a.attrelid = c.oid and a.attnum > 0 and (a.attacl is not null or a.attoptions is not null or a.attstattarget >= 0
        or (select pg_get_expr(adbin, adrelid) from pg_attrdef where (adrelid, adnum) = (c.oid, a.attnum)) is distinct from
          (select pg_get_expr(adbin, adrelid) from pg_attrdef where (adrelid, adnum) = (target, above.attnum))))
    or exists (
      select from pg_index x join pg_class i on i.oid = x.indexrelid
      where x.indrelid = c.oid and (not x.indisvalid or x.indisexclusion or i.reltablespace <> 0))
    or exists (
      select from pg_constraint k left join pg_constraint above on above.oid = k.conparentid
      where k.conrelid = c.oid and (not k.convalidated or k.contype = 'f'
        and (k.conname is distinct from above.conname or obj_description(k.oid, 'pg_constraint') is not null)))
    -- Views, rules, policies, functions, statistics, sequences and extensions.
    or exists (
      select from pg_depend d
      where (d.refclassid, d.refobjid) = ('pg_class'::regclass, c.oid)
          and d.classid not in ('pg_constraint'::regclass, 'pg_attrdef'::regclass, 'pg_trigger'::regclass)
          and d.deptype <> 'i' and d.objid not in (select indexrelid from pg_index where indrelid = c.oid)
        or (d.refclassid, d.refobjid) = ('pg_type'::regclass, c.reltype) and d.deptype <> 'i'
        or (d.classid, d.objid) = ('pg_class'::regclass, c.oid) and d.deptype = 'e')
    then 'truncate'
  else 'swap'
end;
