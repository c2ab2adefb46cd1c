package dev.steelyard.connector.h2;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.catalog.TableStatistics;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the information schema. The SQL is in upper case, which finds it however the database folds names. */
final class H2Catalog implements Catalog {
    /** A foreign key with an action is a trigger too: writing the parent changes the child. */
    private static final String RELATION = """
            SELECT T.TABLE_TYPE = 'VIEW' OR T.TABLE_CLASS <> 'org.h2.mvstore.db.MVTable' AS INDIRECT,
              T.ROW_COUNT_ESTIMATE,
              EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS
                WHERE EVENT_OBJECT_SCHEMA = ?1 AND EVENT_OBJECT_TABLE = ?2)
              OR EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS R
                WHERE (R.UPDATE_RULE NOT IN ('RESTRICT', 'NO ACTION') OR R.DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION'))
                  AND EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS C
                    WHERE C.TABLE_SCHEMA = ?1 AND C.TABLE_NAME = ?2 AND C.CONSTRAINT_SCHEMA = ?1
                      AND (C.CONSTRAINT_SCHEMA = R.CONSTRAINT_SCHEMA AND C.CONSTRAINT_NAME = R.CONSTRAINT_NAME
                        OR C.CONSTRAINT_SCHEMA = R.UNIQUE_CONSTRAINT_SCHEMA
                          AND C.CONSTRAINT_NAME = R.UNIQUE_CONSTRAINT_NAME))) AS ENTANGLED
            FROM INFORMATION_SCHEMA.TABLES T WHERE T.TABLE_SCHEMA = ?1 AND T.TABLE_NAME = ?2
            """;

    private static final String COLUMNS = """
            SELECT COLUMN_NAME, DATA_TYPE, IS_NULLABLE = 'NO' AS NOT_NULL, SELECTIVITY,
              COALESCE(CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION) AS DIGITS,
              COALESCE(NUMERIC_SCALE, DATETIME_PRECISION) AS PLACES,
              DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER) AS NATIVE_TYPE,
              CASE
                WHEN IS_GENERATED = 'ALWAYS' THEN 'COMPUTED'
                WHEN IDENTITY_GENERATION = 'ALWAYS' THEN 'IDENTITY_ALWAYS'
                WHEN IS_IDENTITY = 'YES' OR COLUMN_DEFAULT LIKE 'NEXT VALUE FOR %' THEN 'IDENTITY'
                WHEN COLUMN_DEFAULT IS NOT NULL OR EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.DOMAINS D
                  WHERE D.DOMAIN_SCHEMA = C.DOMAIN_SCHEMA AND D.DOMAIN_NAME = C.DOMAIN_NAME
                    AND D.DOMAIN_DEFAULT IS NOT NULL) THEN 'DEFAULT'
                ELSE 'NULL' END AS FILLING
            FROM INFORMATION_SCHEMA.COLUMNS C WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND IS_VISIBLE
            ORDER BY ORDINAL_POSITION
            """;

    /** A unique index may carry further columns that are no part of its key. */
    private static final String INDEXES = """
            SELECT ARRAY_AGG(C.COLUMN_NAME ORDER BY C.ORDINAL_POSITION) AS INDEXED,
              ARRAY_AGG(C.COLUMN_NAME ORDER BY C.ORDINAL_POSITION) FILTER (WHERE C.IS_UNIQUE) AS UNIQUE_KEY
            FROM INFORMATION_SCHEMA.INDEXES I JOIN INFORMATION_SCHEMA.INDEX_COLUMNS C ON C.INDEX_NAME = I.INDEX_NAME
            WHERE I.TABLE_SCHEMA = ?1 AND I.TABLE_NAME = ?2 AND C.TABLE_SCHEMA = ?1 AND C.TABLE_NAME = ?2
            GROUP BY I.INDEX_NAME, I.INDEX_TYPE_NAME
            ORDER BY I.INDEX_TYPE_NAME <> 'PRIMARY KEY', I.INDEX_NAME
            """;

    /** The selectivity of a column that was never analysed. */
    private static final int UNKNOWN_SELECTIVITY = 50;

    /** ANALYZE takes a selectivity from so many rows. */
    private static final double SAMPLED_ROWS = 10_000;

    private final Session session;
    private final Dialect dialect;

    H2Catalog(Session session, Dialect dialect) {
        this.session = session;
        this.dialect = dialect;
    }

    @Override
    public List<String> searchPath() {
        Row row = session.query("SELECT CURRENT_SCHEMA AS HOME, CURRENT_PATH AS FURTHER")
                .get(0);
        Stream<String> further = Pattern.compile("\"((?:[^\"]|\"\")*)\"")
                .matcher(row.text("further"))
                .results()
                .map(quoted -> quoted.group(1).replace("\"\"", "\""));
        return Stream.concat(Stream.of(row.text("home")), further).distinct().toList();
    }

    @Override
    public List<String> schemas() {
        return session.names("SELECT SCHEMA_NAME AS NAME FROM INFORMATION_SCHEMA.SCHEMATA ORDER BY 1");
    }

    @Override
    public List<String> tables(String schema) {
        return session.names("""
                SELECT TABLE_NAME AS NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ?1
                UNION SELECT SYNONYM_NAME FROM INFORMATION_SCHEMA.SYNONYMS WHERE SYNONYM_SCHEMA = ?1
                ORDER BY 1
                """, schema);
    }

    @Override
    public Table table(TableName name) {
        String given = name.schema();
        return (given == null ? searchPath() : List.of(given))
                .stream()
                        .flatMap(schema -> stored(schema, name.name()).or(() -> synonym(schema, name.name())).stream())
                        .findFirst()
                        .orElseThrow(() -> session.missing(name));
    }

    @Override
    public Rules rules(TableName name) {
        return H2Rules.read(
                session,
                dialect,
                name,
                foreignKeys(connection -> connection.getMetaData().getImportedKeys(null, name.schema(), name.name())));
    }

    @Override
    public List<Definition> definitions(TableName name) {
        return H2Definitions.read(session, name, mayCreateIn(String.valueOf(name.schema())));
    }

    @Override
    public List<Column> describe(String query) {
        return session.run(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(query)) {
                ResultSetMetaData result = statement.getMetaData();
                if (result == null) {
                    throw new SiteException(session.site(), Fault.LASTING, "the statement is not a query", null, null);
                }
                List<Column> columns = new ArrayList<>();
                for (int index = 1; index <= result.getColumnCount(); index++) {
                    columns.add(output(result, index));
                }
                return columns;
            }
        });
    }

    /** H2 2.5 cannot read an undo log that names a temporary table. A database in memory has nothing to recover. */
    @Override
    public boolean recoversTemporaryTables() {
        return !session.query("SELECT 1 WHERE DATABASE_PATH() IS NULL").isEmpty();
    }

    /** The right to ALTER ANY SCHEMA is not counted, since only an administrator can see who has it. */
    @Override
    public boolean mayCreateIn(String schema) {
        return !session.query("""
                SELECT 1 FROM INFORMATION_SCHEMA.SCHEMATA
                WHERE SCHEMA_NAME = ? AND NOT READONLY() AND (SCHEMA_OWNER = CURRENT_USER
                  OR EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.USERS WHERE USER_NAME = CURRENT_USER AND IS_ADMIN))
                """, schema).isEmpty();
    }

    private Optional<Table> stored(String schema, String table) {
        return session.query(RELATION, schema, table).stream().findFirst().map(relation -> {
            TableName name = new TableName(schema, table);
            boolean indirect = relation.is("indirect");
            double rows = indirect ? -1 : relation.number("row_count_estimate").doubleValue();
            List<Row> indexes = session.query(INDEXES, schema, table);
            List<Row> columns = session.query(COLUMNS, schema, table);
            boolean analyzed =
                    columns.stream().anyMatch(row -> row.number("selectivity").intValue() != UNKNOWN_SELECTIVITY);
            return new Table(
                    name,
                    indirect ? Table.Form.INDIRECT : relation.is("entangled") ? Table.Form.ENTANGLED : Table.Form.PLAIN,
                    columns.stream().map(row -> column(row, rows)).toList(),
                    columnsOf(indexes, "unique_key"),
                    columnsOf(indexes, "indexed"),
                    referencedBy(name),
                    rows,
                    indirect
                            ? TableStatistics.NONE
                            : new TableStatistics(
                                    analyzed ? TableStatistics.Basis.ANALYZED : TableStatistics.Basis.NEVER_ANALYZED,
                                    0,
                                    List.of()));
        });
    }

    /** A synonym is another name for a table, so a statement that names one changes the other. */
    private Optional<Table> synonym(String schema, String name) {
        String sql =
                "SELECT SYNONYM_FOR_SCHEMA, SYNONYM_FOR FROM INFORMATION_SCHEMA.SYNONYMS WHERE SYNONYM_SCHEMA = ? AND SYNONYM_NAME = ?";
        return session.query(sql, schema, name).stream()
                .findFirst()
                .flatMap(row -> stored(row.text("synonym_for_schema"), row.text("synonym_for")))
                .map(real -> new Table(
                        new TableName(schema, name),
                        Table.Form.INDIRECT,
                        real.columns(),
                        real.uniqueKeys(),
                        real.indexes(),
                        real.referencedBy(),
                        real.rows()));
    }

    private List<ForeignKey> referencedBy(TableName parent) {
        return foreignKeys(connection -> connection.getMetaData().getExportedKeys(null, parent.schema(), parent.name()))
                .stream()
                .filter(key -> !key.child().equals(parent))
                .toList();
    }

    /** JDBC reads the table's own constraints, where the information schema would join all of the database's. */
    private List<ForeignKey> foreignKeys(Session.Work<Connection, ResultSet> pairs) {
        Map<ForeignKey, List<String>> childColumns = new LinkedHashMap<>();
        Map<ForeignKey, List<String>> parentColumns = new HashMap<>();
        return session.run(connection -> {
            try (ResultSet pair = pairs.on(connection)) {
                while (pair.next()) {
                    ForeignKey key = new ForeignKey(
                            pair.getString("FK_NAME"),
                            new TableName(pair.getString("FKTABLE_SCHEM"), pair.getString("FKTABLE_NAME")),
                            List.of(),
                            new TableName(pair.getString("PKTABLE_SCHEM"), pair.getString("PKTABLE_NAME")),
                            List.of());
                    childColumns
                            .computeIfAbsent(key, first -> new ArrayList<>())
                            .add(pair.getString("FKCOLUMN_NAME"));
                    parentColumns
                            .computeIfAbsent(key, first -> new ArrayList<>())
                            .add(pair.getString("PKCOLUMN_NAME"));
                }
            }
            List<ForeignKey> keys = new ArrayList<>();
            childColumns.forEach((key, columns) -> keys.add(new ForeignKey(
                    key.name(), key.child(), columns, key.parent(), parentColumns.getOrDefault(key, List.of()))));
            return keys;
        });
    }

    private Column column(Row row, double tableRows) {
        String typeName = row.text("data_type");
        long precision = row.number("digits").longValue();
        int scale = row.number("places").intValue();
        int percentDistinct = row.number("selectivity").intValue();
        return new Column(
                row.text("column_name"),
                H2Types.type(dialect, typeName, precision, scale),
                H2Types.family(typeName, precision, scale),
                row.text("native_type"),
                row.is("not_null"),
                Column.Filling.valueOf(row.text("filling")),
                // H2 rounds up to 1%, which in a large table would make thousands of values of a flag.
                ColumnStatistics.of(
                        percentDistinct == UNKNOWN_SELECTIVITY || percentDistinct <= 1
                                ? 0
                                : distinctValues(Math.max(0, tableRows), percentDistinct / 100.0),
                        0),
                null);
    }

    /** The more values repeat within the sample, the fewer new ones the other rows are likely to bring. */
    private static double distinctValues(double rows, double shareOfSample) {
        return shareOfSample * Math.min(rows, SAMPLED_ROWS) * Math.pow(Math.max(1, rows / SAMPLED_ROWS), shareOfSample);
    }

    private Column output(ResultSetMetaData result, int index) throws SQLException {
        String typeName = result.getColumnTypeName(index);
        int precision = result.getPrecision(index);
        int scale = result.getScale(index);
        return new Column(
                result.getColumnLabel(index),
                H2Types.type(dialect, typeName, precision, scale),
                H2Types.family(typeName, precision, scale),
                H2Types.spelled(typeName, precision, scale),
                false,
                Column.Filling.NULL);
    }

    private static List<List<String>> columnsOf(List<Row> indexes, String label) {
        return indexes.stream()
                .map(index -> index.texts(label))
                .filter(columns -> !columns.isEmpty())
                .distinct()
                .toList();
    }
}
