package dev.steelyard.connector.generic;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** What JDBC's metadata says. It knows of no rights or triggers, so it assumes the most cautious. */
final class GenericCatalog implements Catalog {
    private static final Pattern LITERAL = Pattern.compile("(?i)-?\\d+(\\.\\d+)?|'([^']|'')*+'|true|false");

    private final Metadata metadata;
    private final Dialect dialect;
    private final Location location;
    private final QueryColumns queries;
    private final Map<String, Map<String, String>> tables = new HashMap<>();
    private final Map<TableName, Table> known = new HashMap<>();

    GenericCatalog(Metadata metadata, Dialect dialect, Location location) {
        this.location = location;
        this.metadata = metadata;
        this.dialect = dialect;
        this.queries = new QueryColumns(metadata, dialect);
    }

    @Override
    public List<String> searchPath() {
        return List.of(metadata.home());
    }

    @Override
    public List<String> schemas() {
        return metadata.schemas();
    }

    @Override
    public List<String> tables(String schema) {
        return List.copyOf(types(schema).keySet());
    }

    @Override
    public Table table(TableName name) {
        return known.computeIfAbsent(name, this::read);
    }

    @Override
    public Rules rules(TableName name) {
        Table table = table(name);
        if (table.form() == Table.Form.INDIRECT) {
            return Rules.NONE;
        }
        Map<String, String> defaults = new HashMap<>();
        for (Row column : metadata.columns(name)) {
            String value = column.text("column_def");
            if (LITERAL.matcher(value).matches()
                    || column.text("is_pure_default").equals("YES")) {
                defaults.put(column.text("column_name"), value);
            }
        }
        return new Rules(
                metadata.definition(name)
                        .map(definition -> DeclaredChecks.in(definition, table))
                        .orElse(List.of()),
                new Keys(metadata, dialect, name).uniques(),
                foreignKeys(name, true),
                defaults,
                false,
                List.of());
    }

    @Override
    public List<Column> describe(String query) {
        return queries.of(query, Map.of());
    }

    @Override
    public Optional<String> databaseName() {
        return Optional.ofNullable(location.fileName())
                .or(() -> Optional.of(metadata.session()
                        .run(open -> Objects.requireNonNullElse(open.getCatalog(), dialect.title()))));
    }

    @Override
    public boolean mayCreateIn(String schema) {
        return true;
    }

    private Map<String, String> types(String schema) {
        return tables.computeIfAbsent(schema, metadata::tables);
    }

    private Table read(TableName name) {
        String type = types(Objects.requireNonNullElse(name.schema(), "")).get(name.name());
        if (type == null) {
            throw metadata.session().missing(name);
        }
        Map<String, Row> declared = new HashMap<>();
        metadata.columns(name).forEach(row -> declared.put(row.text("column_name"), row));
        List<Column> columns = queries.of("select * from " + dialect.render(dialect.table(name)), declared);
        if (!type.toUpperCase(Locale.ROOT).endsWith("TABLE")) {
            return new Table(name, Table.Form.INDIRECT, columns, List.of(), List.of(), List.of(), -1);
        }
        Keys keys = new Keys(metadata, dialect, name);
        List<ForeignKey> children = foreignKeys(name, false).stream()
                .filter(key -> !key.child().equals(name))
                .toList();
        double rows = metadata.estimatedRows(name).or(keys::estimatedRows).orElse(-1.0);
        return new Table(name, Table.Form.ENTANGLED, columns, keys.uniqueColumns(), keys.indexes(), children, rows);
    }

    private List<ForeignKey> foreignKeys(TableName name, boolean own) {
        return Keys.grouped(
                        metadata.foreignKeys(name, own),
                        row -> List.of(
                                metadata.table(row, "fktable_"), metadata.table(row, "pktable_"), row.text("fk_name")),
                        "key_seq")
                .stream()
                .map(rows -> new ForeignKey(
                        Objects.requireNonNullElse(
                                rows.get(0).textOrNull("fk_name"), rows.get(0).text("fkcolumn_name")),
                        metadata.table(rows.get(0), "fktable_"),
                        Keys.texts(rows, "fkcolumn_name"),
                        metadata.table(rows.get(0), "pktable_"),
                        Keys.texts(rows, "pkcolumn_name")))
                .toList();
    }
}
