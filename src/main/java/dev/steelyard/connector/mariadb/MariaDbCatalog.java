package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.catalog.TableStatistics;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.SiteException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the information schema. What other databases call a schema is a database here. */
final class MariaDbCatalog implements Catalog {
    private static final String RELATION = """
            select t.table_type, t.table_rows, t.engine, t.create_options,
              (select e.transactions from information_schema.engines e where e.engine = t.engine) as transactions
            from information_schema.tables t
            where t.table_schema = ? and t.table_name = ?
            """;

    private static final String TRIGGERS =
            "select 1 from information_schema.triggers where event_object_schema = ? and event_object_table = ?";

    /** A foreign key with an action is a trigger too: writing the parent changes the child. */
    private static final String ACTING = """
            select constraint_name as name from information_schema.referential_constraints
            where constraint_schema = ? and table_name = ?
              and (update_rule not in ('RESTRICT', 'NO ACTION') or delete_rule not in ('RESTRICT', 'NO ACTION'))
            """;

    private static final String PARTITIONS = """
            select partition_name as name, sum(table_rows) as table_rows from information_schema.partitions
            where table_schema = ? and table_name = ? group by partition_name order by min(partition_ordinal_position)
            """;

    private final Session session;
    private final MariaDbStatistics statistics;
    private final Dialect dialect;
    private final MariaDbColumns columns;
    private final MariaDbKeys keys;
    private final boolean mariaDb;
    private final Map<String, Boolean> creatable = new HashMap<>();

    MariaDbCatalog(Session session, Dialect dialect, boolean mariaDb) {
        this.mariaDb = mariaDb;
        this.session = session;
        this.dialect = dialect;
        this.columns = new MariaDbColumns(session, dialect);
        this.keys = new MariaDbKeys(session);
        this.statistics = new MariaDbStatistics(session, mariaDb);
    }

    @Override
    public List<String> searchPath() {
        return session.names("select database() as name");
    }

    @Override
    public List<String> schemas() {
        return session.names("select schema_name as name from information_schema.schemata order by 1");
    }

    @Override
    public List<String> tables(String schema) {
        return session.names(
                "select table_name as name from information_schema.tables where table_schema = ? order by 1", schema);
    }

    @Override
    public Table table(TableName given) {
        TableName name = given.schema() == null ? new TableName(searchPath().get(0), given.name()) : given;
        Row relation = about(RELATION, name).stream().findFirst().orElseThrow(() -> session.missing(given));
        List<MariaDbKeys.Index> indexes = keys.indexes(name);
        boolean isView = relation.textOrNull("table_rows") == null;
        double rows = isView
                ? estimate("select * from " + dialect.render(dialect.table(name)))
                        .map(QueryEstimate::rows)
                        .orElse(-1.0)
                : relation.number("table_rows").doubleValue();
        List<TableStatistics.Partition> partitions = relation.text("create_options")
                        .contains("partitioned")
                ? about(PARTITIONS, name).stream()
                        .map(row -> new TableStatistics.Partition(
                                row.text("name"), row.number("table_rows").doubleValue()))
                        .toList()
                : List.of();
        return new Table(
                name,
                // A table with no transactions has no snapshot either, so that two reads of it may differ.
                !relation.text("transactions").equals("YES")
                        ? Table.Form.INDIRECT
                        : isEntangled(name) ? Table.Form.ENTANGLED : Table.Form.PLAIN,
                statistics.described(name, columns.of(name), indexes),
                indexes.stream()
                        .filter(MariaDbKeys.Index::isUnique)
                        .map(MariaDbKeys.Index::columns)
                        .toList(),
                indexes.stream()
                        .filter(MariaDbKeys.Index::isSeekable)
                        .map(MariaDbKeys.Index::columns)
                        .toList(),
                keys.pointingAt(name),
                rows,
                isView ? TableStatistics.NONE : statistics.ofTable(name, rows, partitions));
    }

    @Override
    public Rules rules(TableName name) {
        return about(RELATION, name).stream()
                        .anyMatch(relation -> relation.text("table_type").equals("VIEW"))
                ? Rules.NONE
                : new MariaDbRules(session, dialect, columns, keys).of(name);
    }

    @Override
    public Optional<String> writeObstacle(TableName name) {
        return about(RELATION, name).stream()
                .filter(relation -> relation.text("transactions").equals("NO"))
                .map(relation -> "its engine " + relation.text("engine") + " cannot roll a failed run back")
                .findFirst();
    }

    @Override
    public List<Definition> definitions(TableName name) {
        String home = searchPath().get(0);
        String hindrance = !mariaDb
                ? "MySQL cannot restore an index only if it is missing"
                : home.equals(name.schema()) && mayCreateIn(home)
                        ? null
                        : "the journal needs the right to create tables in the connection's database, and the table in it";
        return MariaDbDefinitions.read(session, dialect, name)
                .all(
                        name,
                        Stream.concat(keys.ofChild(name).stream(), keys.pointingAt(name).stream())
                                .toList(),
                        hindrance);
    }

    @Override
    public Optional<PartitionKey> partitionKey(Table table) {
        return MariaDbPartitions.read(session, dialect, table);
    }

    /** MySQL cannot name a temporary table twice in one query, so ordinary ones serve there. */
    @Override
    public boolean recoversTemporaryTables() {
        return mariaDb;
    }

    @Override
    public List<Column> describe(String query) {
        return columns.describe(query);
    }

    @Override
    public Optional<QueryEstimate> estimate(String query) {
        return statistics.explain(query);
    }

    /** Preparing a statement checks the user's rights, those from roles too, and runs nothing. */
    @Override
    public boolean mayCreateIn(String schema) {
        return creatable.computeIfAbsent(schema, unknown -> {
            String table = dialect.render(dialect.table(new TableName(schema, "steelyard_state_probe")));
            try {
                session.execute("prepare steelyard_probe from "
                        + dialect.string("create table " + table + " (a int)").text());
                session.execute("deallocate prepare steelyard_probe");
                return true;
            } catch (SiteException e) {
                if (e.fault() == SiteException.Fault.PASSING) {
                    throw e;
                }
                return false;
            }
        });
    }

    private boolean isEntangled(TableName table) {
        return !about(TRIGGERS, table).isEmpty()
                || Stream.concat(keys.ofChild(table).stream(), keys.pointingAt(table).stream())
                        .anyMatch(this::acts);
    }

    private boolean acts(ForeignKey key) {
        return about(ACTING, key.child()).stream()
                .anyMatch(row -> row.text("name").equals(key.name()));
    }

    private List<Row> about(String query, TableName table) {
        return session.query(query, String.valueOf(table.schema()), table.name());
    }
}
