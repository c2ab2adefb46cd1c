package dev.steelyard.connector.generic;

import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.dialect.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's primary key and its indexes over whole columns and all rows. The database alone enforces the others. */
final class Keys {
    private final Dialect dialect;
    private final TableName table;
    private final List<Row> primary;
    private final List<List<Row>> indexes;
    private final List<Row> reported;

    Keys(Metadata metadata, Dialect dialect, TableName table) {
        this.dialect = dialect;
        this.table = table;
        List<String> columns = texts(metadata.columns(table), "column_name");
        this.primary = grouped(metadata.primaryKey(table), row -> "", "key_seq").stream()
                .findFirst()
                .orElse(List.of());
        this.reported = metadata.indexes(table);
        this.indexes = grouped(reported, row -> row.text("index_name"), "ordinal_position").stream()
                .filter(rows -> rows.get(0).text("filter_condition").isEmpty())
                .filter(rows -> columns.containsAll(texts(rows, "column_name")))
                .toList();
    }

    /** Drivers differ on the cardinality of an index, but for a unique one and for the table itself it is the rows. */
    Optional<Double> estimatedRows() {
        return reported.stream()
                .filter(row -> row.textOrNull("index_name") == null
                        || Set.of("false", "0").contains(row.text("non_unique")))
                .filter(row -> row.text("filter_condition").isEmpty()
                        && row.text("cardinality").matches("[1-9][\\d.E]*"))
                .map(row -> Double.valueOf(row.text("cardinality")))
                .max(Comparator.naturalOrder());
    }

    List<List<String>> uniqueColumns() {
        return uniques().stream().map(Rules.Unique::columns).distinct().toList();
    }

    List<List<String>> indexes() {
        return Stream.concat(Stream.of(primary).filter(rows -> !rows.isEmpty()), indexes.stream())
                .map(rows -> texts(rows, "column_name"))
                .distinct()
                .toList();
    }

    /** The primary key first. */
    List<Rules.Unique> uniques() {
        Map<Set<String>, Rules.Unique> byTerms = new LinkedHashMap<>();
        List<Rules.Unique> all = new ArrayList<>();
        if (!primary.isEmpty()) {
            all.add(unique(
                    Objects.requireNonNullElse(primary.get(0).textOrNull("pk_name"), table.name() + "_pkey"),
                    true,
                    primary));
        }
        indexes.stream()
                .filter(rows -> Set.of("false", "0").contains(rows.get(0).text("non_unique")))
                .forEach(rows -> all.add(unique(rows.get(0).text("index_name"), false, rows)));
        all.forEach(key -> byTerms.putIfAbsent(Set.copyOf(key.terms()), key));
        return List.copyOf(byTerms.values());
    }

    /** The rows of each key, in the order of its columns. */
    static List<List<Row>> grouped(List<Row> rows, Function<Row, Object> key, String position) {
        return List.copyOf(rows.stream()
                .sorted(Comparator.comparingInt(row -> row.number(position).intValue()))
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    static List<String> texts(List<Row> rows, String label) {
        return rows.stream().map(row -> row.text(label)).toList();
    }

    private Rules.Unique unique(String name, boolean isPrimary, List<Row> rows) {
        return new Rules.Unique(
                name, isPrimary, rows.stream().map(this::term).toList(), null, texts(rows, "column_name"), false);
    }

    private String term(Row row) {
        String column = dialect.render(dialect.stored(row.text("column_name")));
        String collation = row.textOrNull("collation_name");
        return collation == null
                ? column
                : "(" + column + " collate " + dialect.render(dialect.stored(collation)) + ")";
    }
}
