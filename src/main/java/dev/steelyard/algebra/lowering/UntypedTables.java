package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.Table;
import dev.steelyard.dialect.Capability;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/** Makes up for a database whose columns take any value, and so neither check nor round what they are given. */
final class UntypedTables {
    private UntypedTables() {}

    /** A column whose type a read overrides is read by that type, whatever it was declared to be. */
    static Source overridden(Context context, Source source, Operation.Read read) {
        if (!isUntyped(source.site())) {
            return source;
        }
        List<Column> columns = source.columns().stream()
                .map(column -> read.columns().stream()
                        .filter(override -> override.name().matches(column.name()))
                        .flatMap(
                                override -> context.diagnostics().attempt(() -> context.type(override.text())).stream())
                        .filter(type -> !type.equals(column.type()))
                        .findFirst()
                        .map(type -> retyped(column, unrounded(type)))
                        .orElse(column))
                .toList();
        if (source instanceof Source.OfTable stored) {
            return new Source.OfTable(source.site(), withColumns(stored.table(), columns));
        }
        return source instanceof Source.OfQuery query
                ? new Source.OfQuery(source.site(), query.sql(), columns, query.estimate())
                : source;
    }

    /** A column with no declared type takes that of the stream's column which fills it. */
    static Table shapedBy(Table table, Node stream) {
        return withColumns(
                table,
                table.columns().stream()
                        .map(column -> stream.all().asList().stream()
                                .filter(index -> column.family().equals(Column.UNDECLARED)
                                        && stream.names().get(index).equalsIgnoreCase(column.name())
                                        && stream.type(index).kind() != Kind.NULL)
                                .findFirst()
                                .map(index -> retyped(column, stream.type(index)))
                                .orElse(column))
                        .toList());
    }

    /**
     * The input of a table change, with its decimals rounded to their columns' scales. Rows from the same database pass
     * through the engine, since only reading a value shows whether it fits its type.
     */
    static Node vetted(Node input, List<Column> columns, Site site) {
        if (!isUntyped(site)) {
            return input;
        }
        List<RexNode> values = new ArrayList<>(input.columns());
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).type().kind() == Kind.DECIMAL) {
                values.set(
                        index, Casts.cast(values.get(index), columns.get(index).type()));
            }
        }
        Step step = input.step();
        Text at = reads(input, site, new HashSet<>()) ? new Text(Site.ENGINE, step.span()) : null;
        return Nodes.project(step.helper("values", at), input, values, input.names());
    }

    /** The type in which to read what a cast will then round or cut to this one. */
    private static DataType unrounded(DataType type) {
        if (type.kind().isNumber()) {
            return type.kind().isExact() ? DataType.NUMERIC : DataType.DOUBLE;
        }
        return type.kind() == Kind.DATE ? DataType.TIMESTAMP : type;
    }

    private static boolean reads(Node node, Site site, Set<Node> seen) {
        return seen.add(node)
                && ((node.rel() instanceof Scan scan && scan.source().site().equals(site))
                        || node.inputs().stream().anyMatch(input -> reads(input, site, seen)));
    }

    private static boolean isUntyped(Site site) {
        return site.dialect().can(Capability.UNTYPED_COLUMNS);
    }

    private static Column retyped(Column column, DataType type) {
        return new Column(
                column.name(),
                type.kind() == Kind.TEXT ? DataType.TEXT : type,
                Column.UNDECLARED,
                column.nativeType(),
                column.notNull(),
                column.filling(),
                ColumnStatistics.NONE,
                column.conversion());
    }

    private static Table withColumns(Table table, List<Column> columns) {
        return new Table(
                table.name(),
                table.form(),
                columns,
                table.uniqueKeys(),
                table.indexes(),
                table.referencedBy(),
                table.rows(),
                table.statistics());
    }
}
