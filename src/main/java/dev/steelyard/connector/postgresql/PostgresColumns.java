package dev.steelyard.connector.postgresql;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.DataType;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Oid;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** Finds the columns of tables and of queries, and gives both their families in one way. */
final class PostgresColumns {
    /** The family of the type {@code t}, before its collation is considered. */
    private static final String FAMILY = """
            case
              when t.typtype = 'e' then 'enum'
              when t.typinput = 'array_in'::regproc then 'array'
              when t.typnamespace = 'pg_catalog'::regnamespace and t.typname in ('json', 'jsonb') then 'json'
              when t.typnamespace = 'pg_catalog'::regnamespace and t.typname in (
                'bool', 'int2', 'int4', 'int8', 'numeric', 'float4', 'float8', 'text', 'varchar', 'bpchar',
                'date', 'time', 'timestamp', 'timestamptz', 'uuid', 'bytea') then t.typname::text
              when t.typcategory = 'S' then 'textlike'
              else 'other' end as family
            """;

    static final String OF_TABLE = """
            with recursive typed(relation, number, type, modifier, not_null, has_default) as (
              select attrelid, attnum, atttypid, atttypmod, attnotnull, atthasdef
              from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped
              union all
              select relation, number, typbasetype, typtypmod, not_null or typnotnull, has_default or typdefault is not null
              from typed join pg_type t on t.oid = type and t.typtype = 'd')
            select a.attname as name, modifier, format_type(type, modifier) as native_type, not_null,
              a.attcollation <> (select typcollation from pg_type where oid = 'text'::regtype) as collated,
              case
                when a.attgenerated <> '' then 'COMPUTED'
                when a.attidentity = 'a' then 'IDENTITY_ALWAYS'
                when a.attidentity = 'd' or starts_with(pg_get_expr(d.adbin, d.adrelid), 'nextval(') then 'IDENTITY'
                when has_default then 'DEFAULT'
                else 'NULL' end as filling,
            """ + FAMILY + """
            from typed
            join pg_type t on t.oid = type and t.typtype <> 'd'
            join pg_attribute a on a.attrelid = relation and a.attnum = number
            left join pg_attrdef d on d.adrelid = relation and d.adnum = number
            order by number
            """;

    private static final String OF_TYPES =
            "select modifier, format_type(type, modifier) as native_type, " + FAMILY + """
            from unnest(?::oid[], ?::int[]) with ordinality given(type, modifier, place)
            join pg_type t on t.oid = type order by place
            """;

    private static final Set<String> COLLATABLE = Set.of("text", "varchar", "bpchar");
    /** A type's modifier counts the four bytes of a value's length. */
    private static final int MODIFIER_OFFSET = 4;

    private final Session session;
    private final Dialect dialect;

    private record Output(String name, int type, int modifier) {}

    PostgresColumns(Session session, Dialect dialect) {
        this.session = session;
        this.dialect = dialect;
    }

    Column ofTable(Row row) {
        String family = family(row, row.is("collated"));
        return new Column(
                row.text("name"),
                type(row, family),
                family,
                row.text("native_type"),
                row.is("not_null"),
                Column.Filling.valueOf(row.text("filling")));
    }

    List<Column> ofQuery(String query) {
        List<Output> outputs = outputs(query);
        List<Row> types = session.query(
                OF_TYPES,
                outputs.stream()
                        .map(output -> Integer.toUnsignedString(output.type()))
                        .collect(Collectors.joining(",", "{", "}")),
                outputs.stream()
                        .map(output -> Integer.toString(output.modifier()))
                        .collect(Collectors.joining(",", "{", "}")));
        Set<Integer> collated = collated(query, outputs);
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < outputs.size(); index++) {
            Row row = types.get(index);
            String family = family(row, collated.contains(index));
            columns.add(new Column(
                    outputs.get(index).name(),
                    type(row, family),
                    family,
                    row.text("native_type"),
                    false,
                    Column.Filling.NULL));
        }
        return columns;
    }

    /** Has the server parse the query and no more. JDBC's own way would take each {@code ?} for a parameter. */
    private List<Output> outputs(String query) {
        List<Output> outputs = new ArrayList<>();
        ResultHandlerBase handler = new ResultHandlerBase() {
            @Override
            public void handleWarning(SQLWarning warning) {}

            @Override
            public void handleResultRows(
                    Query from, org.postgresql.core.Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
                Arrays.stream(fields)
                        .forEach(field ->
                                outputs.add(new Output(field.getColumnLabel(), field.getOID(), field.getMod())));
            }
        };
        return session.run(connection -> {
            QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
            int flags = QueryExecutor.QUERY_ONESHOT
                    | QueryExecutor.QUERY_DESCRIBE_ONLY
                    | QueryExecutor.QUERY_SUPPRESS_BEGIN;
            executor.execute(
                    executor.createQuery("select * from (\n" + query + "\n) as described", false, false).query,
                    null,
                    handler,
                    0,
                    0,
                    flags);
            return outputs;
        });
    }

    /** A description has no collations. An outer join to none of the query's rows gives NULLs that carry them. */
    private Set<Integer> collated(String query, List<Output> outputs) {
        String tests = IntStream.range(0, outputs.size())
                .filter(index -> Set.of(Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR)
                        .contains(outputs.get(index).type()))
                .mapToObj(index -> "case when pg_collation_for(c" + index + ") is distinct from '\"default\"' then "
                        + index + " end")
                .collect(Collectors.joining(", "));
        if (tests.isEmpty()) {
            return Set.of();
        }
        String names = IntStream.range(0, outputs.size())
                .mapToObj(index -> "c" + index)
                .collect(Collectors.joining(", "));
        String sql = "select array_remove(array[" + tests + "], null) from (select) as one left join (select * from (\n"
                + query + "\n) as described limit 0) as empty(" + names + ") on true";
        return session.plain(statement -> {
            try (ResultSet result = statement.executeQuery(sql)) {
                result.next();
                return Set.of((Integer[]) result.getArray(1).getArray());
            }
        });
    }

    private static String family(Row row, boolean collated) {
        return collated && COLLATABLE.contains(row.text("family")) ? "collated" : row.text("family");
    }

    private DataType type(Row row, String family) {
        int modifier = row.number("modifier").intValue() - MODIFIER_OFFSET;
        if (modifier < 0) {
            return dialect.typeOf(family, 0, 0);
        }
        if (family.equals("numeric")) {
            return dialect.typeOf(family, modifier >> 16, modifier << 21 >> 21); // The scale is 11 bits, with a sign.
        }
        return dialect.typeOf(family, COLLATABLE.contains(row.text("family")) ? modifier : 0, 0);
    }
}
