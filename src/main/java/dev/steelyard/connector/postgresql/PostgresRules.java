package dev.steelyard.connector.postgresql;

import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import java.util.List;
import java.util.stream.Collectors;

/** Reads what a table demands of its rows. */
final class PostgresRules {
    private static final String COLUMNS = """
            array(select a.attname::text from unnest(%s) with ordinality u(number, place)
              join pg_attribute a on a.attrelid = %s and a.attnum = u.number order by u.place)""";

    /** A check that reads the whole row or a system column has a number below 1, and no staged row could stand for that. */
    private static final String CHECKS = "select conname as name, pg_get_expr(conbin, conrelid) as condition, "
            + COLUMNS.formatted("conkey", "conrelid") + """
             as columns
            from pg_constraint k
            where conrelid = to_regclass(?) and contype = 'c' and 0 < all (conkey)
              and coalesce(to_jsonb(k) ->> 'conenforced', 'true') = 'true'
            order by conname
            """;

    /** The columns of an index's expressions and condition are known only through its dependencies. */
    private static final String UNIQUES = """
            select c.relname as name, i.indisprimary as is_primary, pg_get_expr(i.indpred, i.indrelid) as condition,
              i.indnullsnotdistinct as nulls_collide,
              array(select pg_get_indexdef(i.indexrelid, place, false) from generate_series(1, i.indnkeyatts) place) as terms,
              array(select a.attname::text from pg_attribute a
                where a.attrelid = i.indrelid and (a.attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1])
                  or (i.indexprs is not null or i.indpred is not null) and exists (
                    select from pg_depend d
                    where d.classid = 'pg_class'::regclass and d.objid = i.indexrelid
                      and d.refobjid = a.attrelid and d.refobjsubid = a.attnum))
                order by array_position(i.indkey::int2[], a.attnum)) as columns
            from pg_index i join pg_class c on c.oid = i.indexrelid
            where i.indrelid = to_regclass(?) and i.indisunique and i.indisready and not i.indisexclusion
            order by i.indisprimary desc, c.relname
            """;

    /** A deferred key may get its parent from a later write, and a parent that the user cannot read cannot be sought. */
    private static final String PARENTS = "select conname as name, n.nspname as schema, p.relname as parent, "
            + COLUMNS.formatted("conkey", "conrelid") + " as child_columns, "
            + COLUMNS.formatted("confkey", "confrelid") + """
             as parent_columns
            from pg_constraint k join pg_class p on p.oid = confrelid join pg_namespace n on n.oid = p.relnamespace
            where conrelid = to_regclass(?) and contype = 'f' and not condeferred
              and coalesce(to_jsonb(k) ->> 'conenforced', 'true') = 'true'
              and not exists (select from pg_constraint o where o.oid = k.conparentid and o.conrelid = k.conrelid)
              and has_table_privilege(p.oid, 'select') and not p.relrowsecurity
            order by conname
            """;

    /** A stored default names each function by its number, and a volatile one might advance a sequence. */
    private static final String DEFAULTS = """
            select a.attname as name, pg_get_expr(d.adbin, d.adrelid) as value
            from pg_attrdef d join pg_attribute a on a.attrelid = d.adrelid and a.attnum = d.adnum
            where d.adrelid = to_regclass(?) and a.attgenerated = '' and not exists (
              select from regexp_matches(d.adbin::text, ':(?:op)?funcid (\\d+)', 'g') called(id)
              join pg_proc f on f.oid = called.id[1]::oid where f.provolatile = 'v')
            """;

    /** A row trigger that runs first may mend a row, so that only the database can judge it. */
    private static final String MENDED = """
            select exists (select from pg_trigger
              where tgrelid = to_regclass(?) and not tgisinternal and tgenabled <> 'D' and tgtype & 7 = 7) as mended
            """;

    private static final String HIDDEN_CASCADES = """
            with recursive base(oid, depth) as (
              select to_regclass(?)::oid, 0
              union select d.refobjid, 1 from base
              join pg_rewrite r on r.ev_class = base.oid and r.ev_type = '1'
              join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = r.oid
                and d.refclassid = 'pg_class'::regclass and d.refobjid <> base.oid)
            select distinct conname as name from pg_constraint join base on base.oid = confrelid
            where depth > 0 and confdeltype not in ('a', 'r') order by 1
            """;

    private PostgresRules() {}

    static Rules read(Session session, TableName table, String id) {
        List<List<Row>> results = session.queries(
                String.join(";", CHECKS, UNIQUES, PARENTS, DEFAULTS, MENDED, HIDDEN_CASCADES), id, id, id, id, id, id);
        return new Rules(
                results.get(0).stream()
                        .map(row -> new Rules.Check(row.text("name"), row.text("condition"), row.texts("columns")))
                        .toList(),
                results.get(1).stream().map(PostgresRules::unique).toList(),
                results.get(2).stream()
                        .map(row -> new ForeignKey(
                                row.text("name"),
                                table,
                                row.texts("child_columns"),
                                new TableName(row.text("schema"), row.text("parent")),
                                row.texts("parent_columns")))
                        .toList(),
                results.get(3).stream().collect(Collectors.toMap(row -> row.text("name"), row -> row.text("value"))),
                results.get(4).get(0).is("mended"),
                results.get(5).stream().map(row -> row.text("name")).toList());
    }

    private static Rules.Unique unique(Row row) {
        String condition = row.text("condition");
        return new Rules.Unique(
                row.text("name"),
                row.is("is_primary"),
                row.texts("terms"),
                condition.isEmpty() ? null : condition,
                row.texts("columns"),
                row.is("nulls_collide"));
    }
}
