package dev.steelyard.connector.saved;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.catalog.TableStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads one table of a catalog file. */
final class TableReader {
    private TableReader() {}

    static SiteFacts.TableFacts table(Part table) {
        Part statistics = table.get("statistics");
        Map<String, ColumnStatistics> sampled =
                statistics.get("columns").map(column -> column.object(TableReader::columnStatistics));
        List<Column> columns = table.get("columns").objects(TableReader::column).stream()
                .map(column -> column.with(sampled.getOrDefault(column.name(), ColumnStatistics.NONE)))
                .toList();
        Function<Part, Column> column = name -> name.oneOf(columns, Column::name);
        return new SiteFacts.TableFacts(
                new Table(
                        name(table),
                        table.get("form").choice(Table.Form.class),
                        columns,
                        table.get("keys").list(key -> key.list(column.andThen(Column::name))),
                        table.get("indexes").list(Part::texts),
                        table.get("referenced_by").objects(TableReader::foreignKey),
                        statistics.get("rows").ifPresent(Part::number).orElse(-1.0),
                        statistics.object(TableReader::tableStatistics)),
                new Rules(
                        table.get("checks")
                                .objects(check -> new Rules.Check(
                                        check.get("name").text(),
                                        check.get("condition").text(),
                                        check.get("columns").texts())),
                        table.get("unique_constraints").objects(TableReader::unique),
                        table.get("foreign_keys").objects(TableReader::foreignKey),
                        table.get("defaults").map(Part::text),
                        table.get("trigger_changes_rows").flag(),
                        table.get("hidden_cascades").texts()),
                table.get("write_obstacle").ifPresent(Part::text),
                table.get("definitions").objects(TableReader::definition),
                table.get("partition_key")
                        .ifPresent(part -> part.object(key -> new PartitionKey(
                                key.get("columns").list(column),
                                key.get("range").ifPresent(column),
                                key.get("collated").flag(),
                                key.get("numbering").textOrNull()))));
    }

    static Column column(Part column) {
        return new Column(
                column.get("name").text(),
                SnapshotReader.type(column.get("type")),
                column.get("family").text(),
                column.get("native_type").text(),
                column.get("not_null").flag(),
                column.get("filled_by")
                        .ifPresent(filling -> filling.choice(Column.Filling.class))
                        .orElse(Column.Filling.NULL),
                ColumnStatistics.NONE,
                column.get("conversion").textOrNull());
    }

    private static TableStatistics tableStatistics(Part statistics) {
        return new TableStatistics(
                statistics.get("basis").choice(TableStatistics.Basis.class),
                statistics.get("stale_share").amountOr(0),
                statistics
                        .get("partitions")
                        .objects(part -> new TableStatistics.Partition(
                                part.get("name").text(), part.get("rows").number())));
    }

    static ColumnStatistics columnStatistics(Part column) {
        return new ColumnStatistics(
                column.get("distinct").amountOr(0),
                (int) column.get("bytes").amountOr(0),
                column.get("null_share").ifPresent(Part::number).orElse(-1.0),
                column.get("histogram").texts(),
                column.get("common")
                        .objects(common -> new ColumnStatistics.Common(
                                common.get("value").text(), common.get("share").amount())));
    }

    private static Rules.Unique unique(Part unique) {
        return new Rules.Unique(
                unique.get("name").text(),
                unique.get("primary").flag(),
                unique.get("terms").texts(),
                unique.get("where").textOrNull(),
                unique.get("columns").texts(),
                unique.get("nulls_collide").flag());
    }

    private static ForeignKey foreignKey(Part key) {
        Part child = key.get("child");
        Part parent = key.get("parent");
        List<String> childColumns = child.get("columns").texts();
        List<String> parentColumns = parent.get("columns").texts();
        parent.expect(parentColumns.size() == childColumns.size(), "of as many columns as its child");
        return new ForeignKey(
                key.get("name").text(),
                child.object(TableReader::name),
                childColumns,
                parent.object(TableReader::name),
                parentColumns);
    }

    private static Definition definition(Part definition) {
        return new Definition(
                definition.get("name").text(),
                definition.get("kind").choice(Definition.Kind.class),
                definition.get("sql").text(),
                definition.get("columns").texts(),
                definition.get("comment").textOrNull(),
                definition
                        .get("parent")
                        .ifPresent(parent -> parent.object(TableReader::name))
                        .orElse(null),
                definition.get("deferrable").flag(),
                definition.get("obstacle").textOrNull());
    }

    private static TableName name(Part table) {
        return new TableName(table.get("schema").textOrNull(), table.get("name").text());
    }
}
