package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Node;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;

/** Designs the table that {@code create: true} makes for a stream. */
final class NewTables {
    private NewTables() {}

    static Table like(Node stream, TableName name, Site site) {
        List<DataType> stored = site.dialect()
                .fitting(stream.all().asList().stream().map(stream::type).toList());
        List<Column> columns = stream.all().asList().stream()
                .map(index -> column(stream, index, stored.get(index), site))
                .toList();
        return new Table(name, Table.Form.PLAIN, columns, List.of(), List.of(), List.of(), 0);
    }

    private static Column column(Node stream, int index, DataType stored, Site site) {
        Dialect dialect = site.dialect();
        String written = stream.names().get(index);
        boolean hasTwin =
                stream.names().stream().filter(written::equalsIgnoreCase).count() > 1;
        DataType type = stored.kind() == Kind.NULL ? DataType.TEXT : stored;
        String family = "created";
        String nativeType = dialect.columnType(type, null);
        if (!type.kind().isSortable()) {
            // What only passes through keeps its type in a database of the same kind, and its family in another.
            Optional<Facts.Origin> origin = Facts.origin(stream, index);
            boolean alike = origin.filter(
                            from -> from.source().site().dialect().name().equals(dialect.name()))
                    .isPresent();
            family = origin.map(from -> from.column().family())
                    .orElse(type.kind().label());
            nativeType = alike ? origin.orElseThrow().column().nativeType() : dialect.columnType(type, family);
        }
        return new Column(
                Tables.folded(written, hasTwin, dialect),
                type,
                family,
                nativeType,
                false,
                Column.Filling.NULL,
                ColumnStatistics.NONE,
                dialect.conversion(type));
    }
}
