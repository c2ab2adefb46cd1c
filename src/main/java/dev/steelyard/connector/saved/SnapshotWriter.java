package dev.steelyard.connector.saved;

import com.google.common.collect.Maps;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.catalog.TableStatistics;
import dev.steelyard.site.UsersQuery;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes format 1. Its keys are released, so they are spelled here and owe nothing to the names of Java's fields. */
record SnapshotWriter(boolean withSamples) {
    static final String KIND = "steelyard-catalog";
    static final int FORMAT = 1;

    String write(Snapshot snapshot) {
        return new Entries()
                .put("kind", KIND)
                .put("format", FORMAT)
                .put("connections", values(snapshot.connections(), SnapshotWriter::link))
                .put("sites", values(snapshot.sites(), this::site))
                .put("files", values(snapshot.files(), this::files))
                .put("costs", snapshot.costs())
                .text();
    }

    private static Entries link(Snapshot.Link link) {
        return new Entries()
                .put("site", link.site())
                .put("staging_schema", link.stagingSchema())
                .put("init_sql", link.initSql())
                .put("dialect_file", link.dialectFile());
    }

    private Entries files(Snapshot.FileFacts files) {
        return new Entries()
                .put("names", files.names())
                .put("rows", files.rows())
                .put("declared", files.declared())
                .put(
                        "columns",
                        each(
                                files.columns(),
                                field -> new Entries().put("name", field.name()).put("type", field.type())))
                .put("statistics", values(files.statistics(), this::statistics));
    }

    private Entries site(SiteFacts site) {
        return new Entries()
                .put("dialect", site.dialect)
                .put("product", site.findings.product())
                .put("dialect_entries", site.findings.entries())
                .put("hazards", site.findings.hazards())
                .put("database", site.database)
                .put("begin_order", site.beginOrder)
                .put("same_database_as", site.neighbours)
                .put("fragile_temporary_tables", !site.recoversTemporaryTables)
                .put("search_path", site.searchPath)
                .put("schema_names", site.schemaNames)
                .put(
                        "schemas",
                        values(
                                site.schemas,
                                schema -> new Entries()
                                        .put("may_create", schema.mayCreate())
                                        .put("table_names", schema.tables())))
                .put(
                        "tables",
                        site.tables.values().stream()
                                .sorted(Comparator.comparing(
                                        facts -> name(facts.table().name()).text()))
                                .map(this::table)
                                .toList())
                .put(
                        "queries",
                        site.queries.entrySet().stream()
                                .map(query -> query(query.getKey(), query.getValue()))
                                .sorted(Comparator.comparing(Entries::text))
                                .toList())
                .put("values", site.values);
    }

    private Entries query(UsersQuery.Form form, SiteFacts.Query query) {
        return new Entries()
                .put("sql", form.written())
                .put("parameters", form.parameters())
                .put("in_script", form.scripted())
                .put("columns", each(query.columns(), SnapshotWriter::column))
                .put(
                        "estimate",
                        query.estimate()
                                .map(estimate -> new Entries()
                                        .put("rows", estimate.rows())
                                        .putUnless("row_bytes", estimate.rowBytes(), 0))
                                .orElse(null));
    }

    private Entries table(SiteFacts.TableFacts facts) {
        Table table = facts.table();
        Rules rules = facts.rules();
        return name(table.name())
                .put("form", table.form())
                .put("columns", each(table.columns(), SnapshotWriter::column))
                .put("defaults", rules.defaults())
                .put("keys", table.uniqueKeys())
                .put("indexes", table.indexes())
                .put("unique_constraints", each(rules.uniques(), SnapshotWriter::unique))
                .put(
                        "checks",
                        each(
                                rules.checks(),
                                check -> new Entries()
                                        .put("name", check.name())
                                        .put("condition", check.condition())
                                        .put("columns", check.columns())))
                .put("foreign_keys", each(rules.foreignKeys(), SnapshotWriter::foreignKey))
                .put("referenced_by", each(table.referencedBy(), SnapshotWriter::foreignKey))
                .put("hidden_cascades", rules.hiddenCascades())
                .put("trigger_changes_rows", rules.mended())
                .put("write_obstacle", facts.writeObstacle().orElse(null))
                .put("definitions", each(facts.definitions(), SnapshotWriter::definition))
                .put(
                        "partition_key",
                        facts.partitionKey().map(SnapshotWriter::partitionKey).orElse(null))
                .put("statistics", statistics(table));
    }

    /** They are apart from the definitions, so that a diff shows at a glance which of the two has changed. */
    private Entries statistics(Table table) {
        TableStatistics statistics = table.statistics();
        Entries columns = new Entries();
        table.columns().forEach(column -> columns.put(column.name(), statistics(column.statistics())));
        return new Entries()
                .put("basis", statistics.basis())
                .putUnless("rows", table.rows(), -1)
                .putUnless("stale_share", statistics.staleShare(), 0)
                .put(
                        "partitions",
                        each(
                                statistics.partitions(),
                                part -> new Entries().put("name", part.name()).put("rows", part.rows())))
                .put("columns", columns);
    }

    private Entries statistics(ColumnStatistics column) {
        Entries figures = new Entries()
                .putUnless("distinct", column.distinctValues(), 0)
                .putUnless("bytes", column.averageBytes(), 0)
                .putUnless("null_share", column.nullShare(), -1);
        return !withSamples
                ? figures
                : figures.put("histogram", column.bounds())
                        .put(
                                "common",
                                each(
                                        column.common(),
                                        common -> new Entries()
                                                .put("value", common.value())
                                                .put("share", common.share())));
    }

    private static Entries column(Column column) {
        return new Entries()
                .put("name", column.name())
                .put("type", column.type())
                .put("native_type", column.nativeType())
                .put("family", column.family())
                .put("not_null", column.notNull())
                .put("filled_by", column.filling() == Column.Filling.NULL ? null : column.filling())
                .put("conversion", column.conversion());
    }

    private static Entries unique(Rules.Unique unique) {
        return new Entries()
                .put("name", unique.name())
                .put("primary", unique.primary())
                .put("terms", unique.terms())
                .put("where", unique.where())
                .put("columns", unique.columns())
                .put("nulls_collide", unique.nullsCollide());
    }

    private static Entries foreignKey(ForeignKey key) {
        return new Entries()
                .put("name", key.name())
                .put("child", name(key.child()).put("columns", key.childColumns()))
                .put("parent", name(key.parent()).put("columns", key.parentColumns()));
    }

    private static Entries definition(Definition definition) {
        TableName parent = definition.parent();
        return new Entries()
                .put("name", definition.name())
                .put("kind", definition.kind())
                .put("sql", definition.spelled())
                .put("columns", definition.columns())
                .put("comment", definition.comment())
                .put("parent", parent == null ? null : name(parent))
                .put("deferrable", definition.deferrable())
                .put("obstacle", definition.obstacle());
    }

    private static Entries partitionKey(PartitionKey key) {
        return new Entries()
                .put("columns", key.columns().stream().map(Column::name).toList())
                .put("range", key.range().map(Column::name).orElse(null))
                .put("collated", key.collated())
                .put("numbering", key.numbering());
    }

    private static Entries name(TableName name) {
        return new Entries().put("schema", name.schema()).put("name", name.name());
    }

    private static <T> List<Entries> each(List<T> items, Function<T, Entries> write) {
        return items.stream().map(write).toList();
    }

    private static <T> Map<String, Entries> values(Map<String, T> items, Function<T, Entries> write) {
        return Maps.transformValues(items, write::apply);
    }
}
