package dev.steelyard.connector.generic;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the columns of a query, or of a table through one. */
final class QueryColumns {
    /** A column as the driver describes it. */
    private record Described(String name, String typeName, int jdbcType, int precision, int scale, String table) {}

    private final Metadata metadata;
    private final Dialect dialect;
    private final Map<String, String> families;

    QueryColumns(Metadata metadata, Dialect dialect) {
        this.metadata = metadata;
        this.dialect = dialect;
        this.families = dialect.section("native.");
    }

    /** For a table, the rows are those of its columns in the catalog, by name. */
    List<Column> of(String query, Map<String, Row> declared) {
        List<Described> described = describe(query);
        Set<Integer> undeclared = IntStream.range(0, described.size())
                .filter(index -> isUndeclared(described.get(index), declared))
                .boxed()
                .collect(Collectors.toSet());
        Map<Integer, DataType> seen = ValueSurvey.types(metadata.session(), query, undeclared);
        return IntStream.range(0, described.size())
                .mapToObj(index -> column(
                        described.get(index), declared.get(described.get(index).name()), seen.get(index)))
                .toList();
    }

    private List<Described> describe(String query) {
        return metadata.session().run(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(query)) {
                ResultSetMetaData columns = statement.getMetaData();
                if (columns != null) {
                    return describe(columns);
                }
            }
            // Some drivers describe only what they have run.
            try (PreparedStatement statement =
                            connection.prepareStatement("select * from (\n" + query + "\n) q where 1 = 0");
                    ResultSet none = statement.executeQuery()) {
                return describe(none.getMetaData());
            }
        });
    }

    private List<Described> describe(ResultSetMetaData columns) throws SQLException {
        boolean untyped = dialect.can(Capability.UNTYPED_COLUMNS);
        List<Described> described = new ArrayList<>();
        for (int index = 1; index <= columns.getColumnCount(); index++) {
            described.add(new Described(
                    columns.getColumnLabel(index),
                    Objects.requireNonNullElse(columns.getColumnTypeName(index), "")
                            .strip(),
                    untyped ? java.sql.Types.OTHER : columns.getColumnType(index),
                    columns.getPrecision(index),
                    columns.getScale(index),
                    untyped ? Objects.requireNonNullElse(columns.getTableName(index), "") : ""));
        }
        return described;
    }

    /** The driver calls an expression, or a column with no declared type, NUMERIC. */
    private boolean isUndeclared(Described column, Map<String, Row> declared) {
        if (!dialect.can(Capability.UNTYPED_COLUMNS) || family(column).equals(Column.UNDECLARED)) {
            return dialect.can(Capability.UNTYPED_COLUMNS);
        }
        if (!column.typeName().equalsIgnoreCase("numeric") || column.precision() > 0) {
            return false;
        }
        Row own = declared.get(column.name());
        return column.table().isEmpty()
                || (own != null ? List.of(own) : metadata.columns(new TableName(null, column.table())))
                        .stream().anyMatch(row -> row.text("type_name").isEmpty());
    }

    private Column column(Described column, @Nullable Row declared, @Nullable DataType seen) {
        String family = seen != null ? Column.UNDECLARED : family(column);
        boolean untyped = dialect.can(Capability.UNTYPED_COLUMNS);
        DataType type = seen != null ? seen : dialect.typeOf(family, column.precision(), column.scale());
        // A length that nothing enforces, or that stands for "any", is no limit.
        if (type.kind() == Kind.TEXT && (untyped || type.precision() >= 1_000_000_000)) {
            type = DataType.TEXT;
        }
        return new Column(
                column.name(),
                type,
                family,
                nativeType(column, type),
                declared != null && declared.text("is_nullable").equals("NO"),
                declared == null ? Column.Filling.NULL : filling(declared),
                ColumnStatistics.NONE,
                untyped ? "{0}" : null);
    }

    /** The type's own name if the dialect lists it, then a name that it lists with a {@code *}, and then JDBC's name. */
    private String family(Described column) {
        String own = column.typeName().toLowerCase(Locale.ROOT).replaceAll("\\W+", "-");
        if (families.containsKey(own)) {
            return own;
        }
        Stream<String> patterns = families.keySet().stream()
                .filter(family -> family.contains("*") && own.matches(family.replace("*", ".*")));
        Stream<String> standard = Arrays.stream(JDBCType.values())
                .filter(type -> type.getVendorTypeNumber() == column.jdbcType())
                .map(type -> type.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .filter(families::containsKey);
        String found = Stream.concat(patterns, standard).findFirst().orElse("other");
        return found.equals("other") && dialect.can(Capability.UNTYPED_COLUMNS) ? Column.UNDECLARED : found;
    }

    private String nativeType(Described column, DataType type) {
        if (type.kind().isInteger() && !dialect.can(Capability.UNTYPED_COLUMNS)) {
            return dialect.typeName(type); // Such names as "serial" are no types in a cast.
        }
        if (type.kind() == Kind.DECIMAL) {
            return column.typeName() + "(" + type.precision() + "," + type.scale() + ")";
        }
        if (type.kind() == Kind.NUMERIC) {
            return dialect.typeName(type);
        }
        return column.typeName() + (type.precision() > 0 ? "(" + type.precision() + ")" : "");
    }

    private static Column.Filling filling(Row declared) {
        if (declared.text("is_autoincrement").equals("YES")) {
            return Column.Filling.IDENTITY;
        }
        if (declared.text("is_generatedcolumn").equals("YES")) {
            return Column.Filling.COMPUTED;
        }
        String value = declared.text("column_def");
        return value.isEmpty() || value.equalsIgnoreCase("null") ? Column.Filling.NULL : Column.Filling.DEFAULT;
    }
}
