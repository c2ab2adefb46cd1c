package dev.steelyard.connector.mariadb;

import com.google.common.base.Suppliers;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads indexes and foreign keys. */
final class MariaDbKeys {
    private static final String INDEXES = """
            select index_name, non_unique, column_name, sub_part, index_type, cardinality
            from information_schema.statistics
            where table_schema = ? and table_name = ?
            order by index_name <> 'PRIMARY', index_name, seq_in_index
            """;

    /** Only its child lists a foreign key, so the server opens every table to find those that point at one. */
    private static final String FOREIGN_KEYS = """
            select constraint_name, table_schema, table_name, column_name, referenced_table_schema,
              referenced_table_name, referenced_column_name
            from information_schema.key_column_usage
            where table_schema not in ('information_schema', 'mysql', 'performance_schema', 'sys')
              and referenced_table_name is not null
            order by constraint_name, ordinal_position
            """;

    /** An index, with a row of the catalog for each of its parts. */
    record Index(String name, List<Row> parts) {
        boolean isUnique() {
            return parts.get(0).number("non_unique").intValue() == 0;
        }

        /** A long unique key is a hash that no query can use. */
        boolean isSeekable() {
            return parts.get(0).text("index_type").equals("BTREE");
        }

        List<String> columns() {
            return parts.stream().map(part -> part.text("column_name")).toList();
        }
    }

    private final Session session;
    private final Supplier<List<ForeignKey>> foreignKeys = Suppliers.memoize(this::readForeignKeys);

    MariaDbKeys(Session session) {
        this.session = session;
    }

    /** The primary key first, and none that is over an expression. */
    List<Index> indexes(TableName table) {
        return grouped(
                        session.query(INDEXES, String.valueOf(table.schema()), table.name()),
                        row -> row.text("index_name"))
                .map(parts -> new Index(parts.get(0).text("index_name"), parts))
                .filter(index -> !index.columns().contains(""))
                .toList();
    }

    List<ForeignKey> ofChild(TableName table) {
        return foreignKeys.get().stream()
                .filter(key -> key.child().equals(table))
                .toList();
    }

    List<ForeignKey> pointingAt(TableName table) {
        return foreignKeys.get().stream()
                .filter(key -> key.parent().equals(table) && !key.child().equals(table))
                .toList();
    }

    private List<ForeignKey> readForeignKeys() {
        return grouped(session.query(FOREIGN_KEYS), row -> List.of(table(row, ""), row.text("constraint_name")))
                .map(pairs -> new ForeignKey(
                        pairs.get(0).text("constraint_name"),
                        table(pairs.get(0), ""),
                        pairs.stream().map(pair -> pair.text("column_name")).toList(),
                        table(pairs.get(0), "referenced_"),
                        pairs.stream()
                                .map(pair -> pair.text("referenced_column_name"))
                                .toList()))
                .toList();
    }

    private static TableName table(Row row, String prefix) {
        return new TableName(row.text(prefix + "table_schema"), row.text(prefix + "table_name"));
    }

    private static Stream<List<Row>> grouped(List<Row> rows, Function<Row, Object> key) {
        return rows.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }
}
