package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.Table;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code sorted_by} to an assertion. It reads the rows by a way of its own and compares them in the engine, so its
 * outcome depends neither on the plan nor on a database's collation.
 */
final class OrderClaims {
    private OrderClaims() {}

    /** For a table or a query, whose rows have these columns once their types are overridden. */
    static void check(
            Context context, Operation.Read read, Source source, Node rows, BiFunction<Step, Source, Node> scanner) {
        if (read.sortedBy().isEmpty()) {
            return;
        }
        List<RelFieldCollation> keys = Orders.keys(context, rows, read.sortedBy());
        List<Integer> used = RelCollations.ordinals(keys).stream().distinct().toList();
        List<Column> columns = used.stream().map(source.columns()::get).toList();
        List<String> names = columns.stream().map(Column::name).toList();
        if (source instanceof Source.OfTable stored && isIndexed(stored.table(), names)) {
            return;
        }
        Node scan = scanner.apply(checking(context.step(), null), inOwnOrder(source, columns));
        Node typed = Nodes.project(
                inEngine(context.step()),
                scan,
                used.stream()
                        .map(column -> {
                            RexNode value = scan.column(
                                    scan.names().indexOf(rows.names().get(column)));
                            return Types.of(value).equals(rows.type(column))
                                    ? value
                                    : Casts.cast(value, rows.type(column));
                        })
                        .toList(),
                names);
        check(
                context,
                typed,
                keys.stream()
                        .map(key -> key.withFieldIndex(used.indexOf(key.getFieldIndex())))
                        .toList(),
                read.sortedBy());
    }

    /** For the scan of a file's table, whose columns have these names. */
    static void check(
            Context context, Node scan, List<String> names, List<RelFieldCollation> keys, List<Text> written) {
        check(context, Nodes.project(inEngine(context.step()), scan, scan.columns(), names), keys, written);
    }

    /** The engine gives a window with no order its rows as they were loaded. */
    private static void check(Context context, Node rows, List<RelFieldCollation> keys, List<Text> written) {
        Step step = inEngine(context.step());
        Window all = Window.whole(List.of());
        Layers layers = new Layers(step, rows);
        RexNode position = layers.column(all.rowNumber(), "row");
        List<RexNode> arms = new ArrayList<>(List.of(Rex.test("equals", position, Literals.integer(1)), Rex.FALSE));
        for (RelFieldCollation key : keys) {
            RexNode value = rows.column(key.getFieldIndex());
            RexNode before =
                    layers.column(all.call("lag", Types.of(value), List.of(value, Literals.integer(1))), "previous");
            arms.add(Comparisons.compare("is_distinct_from", value, before));
            arms.add(precedes(value, before, key));
        }
        arms.add(Rex.FALSE);
        Node misplaced = Nodes.filter(step, layers.node(), Rex.call("case", DataType.BOOLEAN, arms));
        List<Integer> shown = Stream.concat(Stream.of(rows.width()), RelCollations.ordinals(keys).stream())
                .distinct()
                .toList();
        String complaint = "rows that break sorted_by: "
                + written.stream().map(Text::value).collect(Collectors.joining(", ", "[", "]"))
                + " (text goes by code point, and NULL after every value)";
        context.effects().add(new Effect.Assertion(context.step(), Nodes.pick(step, misplaced, shown), complaint));
    }

    /** Of two different values. */
    private static RexNode precedes(RexNode value, RexNode other, RelFieldCollation key) {
        return Rex.call(
                "coalesce",
                DataType.BOOLEAN,
                Comparisons.compare(key.direction.isDescending() ? "greater" : "less", value, other),
                Rex.test("is_null", key.nullDirection == RelFieldCollation.NullDirection.FIRST ? value : other));
    }

    /** A table is in the order of each of its indexes. */
    private static boolean isIndexed(Table table, List<String> names) {
        return table.indexes().stream().anyMatch(index -> Collections.indexOfSubList(index, names) == 0);
    }

    /** The comment keeps the query from being taken for the step's own read, and shared with it. */
    private static Source inOwnOrder(Source source, List<Column> keys) {
        Dialect dialect = source.site().dialect();
        String comment = "-- to check sorted_by\n";
        if (source instanceof Source.OfQuery query) {
            return new Source.OfQuery(
                    source.site(),
                    comment + dialect.syntax().orderedQuery(query.sql()),
                    query.columns(),
                    query.estimate());
        }
        Table table = ((Source.OfTable) source).table();
        String name = dialect.render(dialect.table(table.name()));
        String list = keys.stream()
                .map(column -> dialect.render(dialect.stored(column.name())))
                .collect(Collectors.joining(", "));
        String from =
                table.form() == Table.Form.INDIRECT ? name : dialect.syntax().storedRows(name);
        return new Source.OfQuery(
                source.site(),
                comment + "select " + list + " from " + from,
                keys,
                Optional.of(new QueryEstimate(table.rows(), 0)).filter(known -> known.rows() >= 0));
    }

    private static Step inEngine(Step step) {
        return checking(step, new Text(Site.ENGINE, step.span()));
    }

    private static Step checking(Step read, @Nullable Text at) {
        return new Step(
                read.id(),
                read.named(),
                Operation.Read.ORDER_CHECK,
                read.span(),
                read.inputs(),
                at,
                read.needs(),
                null,
                read.operation(),
                read.within());
    }
}
