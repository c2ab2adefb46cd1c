package dev.steelyard.rewrite;

import com.google.common.collect.Sets;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Splits an aggregate into partial results and their total.
 *
 * <p>A DISTINCT cannot be added up from parts: 1 in one part and 1 in another would count twice.
 *
 * @param whole the names of the calls that are not split. They must be blind to repeats, and the parts must keep their arguments
 */
record Partials(Node top, Set<String> whole) {
    static final Set<String> DISTINCT = Set.of("count_distinct", "sum_distinct");
    static final Set<String> BLIND_TO_REPEATS = Sets.union(DISTINCT, Set.of("min", "max"));

    private static final String PARTIAL = "partial_";

    Partials(Node top) {
        this(top, Set.of());
    }

    static boolean canSplit(Aggregate aggregate) {
        return aggregate.getAggCallList().stream().allMatch(Partials::canSplit);
    }

    private static boolean canSplit(AggregateCall call) {
        return call.getAggregation().getName().matches("count|sum|min|max");
    }

    boolean isPossible() {
        return split().stream().allMatch(Partials::canSplit);
    }

    /** The columns of the aggregate's input that the total needs as they are. */
    ImmutableBitSet kept() {
        return aggregate()
                .getGroupSet()
                .union(ImmutableBitSet.of(aggregate().getAggCallList().stream()
                        .filter(this::isWhole)
                        .flatMap(call -> call.getArgList().stream())
                        .toList()));
    }

    /** Whether the aggregate is one of the halves of another. */
    static boolean isHalf(Aggregate aggregate) {
        return aggregate.getAggCallList().stream()
                .anyMatch(call -> String.valueOf(call.getName()).startsWith(PARTIAL));
    }

    /** One for each call that is split, over the aggregate's input. */
    List<RexNode> arguments() {
        return split().stream()
                .map(call -> call.getArgList().isEmpty()
                        ? Literals.integer(1)
                        : top.input().column(call.getArgList().get(0)))
                .toList();
    }

    /** These keys of the rows, and then a partial result for each call. */
    Node partial(Node rows, ImmutableBitSet keys, List<RexNode> arguments) {
        List<RexNode> prepared =
                new ArrayList<>(keys.asList().stream().map(rows::column).toList());
        List<String> names =
                new ArrayList<>(keys.asList().stream().map(rows.names()::get).toList());
        List<AggregateCall> partials = new ArrayList<>();
        for (AggregateCall call : split()) {
            String primitive = call.getAggregation().getName();
            RexNode argument = arguments.get(partials.size());
            // One part of a sum can overflow where the whole does not.
            boolean widens = primitive.equals("sum") && Types.kind(argument) == Kind.BIGINT;
            prepared.add(widens ? Casts.cast(argument, DataType.decimal(19, 0)) : argument);
            names.add("argument");
            partials.add(Nodes.aggregateCall(
                    primitive,
                    widens ? DataType.decimal(DataType.MAX_DIGITS, 0) : Types.of(call.getType()),
                    call.getArgList().isEmpty() ? List.of() : List.of(prepared.size() - 1),
                    PARTIAL + primitive));
        }
        return Nodes.aggregate(
                top.step(),
                Nodes.project(top.step(), rows, prepared, names),
                ImmutableBitSet.range(keys.cardinality()),
                partials);
    }

    /** The aggregate's own columns, from rows that have its keys in these columns and the partial results at their end. */
    Node total(Node rows, ImmutableBitSet keys, double groups) {
        List<AggregateCall> calls = aggregate().getAggCallList();
        List<AggregateCall> totals = new ArrayList<>();
        int partial = rows.width() - split().size();
        for (AggregateCall call : calls) {
            if (isWhole(call)) {
                totals.add(call);
                continue;
            }
            String primitive = call.getAggregation().getName().replace("count", "sum");
            totals.add(Nodes.aggregateCall(primitive, rows.type(partial), List.of(partial), PARTIAL + primitive));
            partial++;
        }
        Node summed = Nodes.aggregate(top.step(), rows, keys, totals).expecting(groups);
        List<RexNode> results = new ArrayList<>(summed.columns());
        for (int call = 0; call < calls.size(); call++) {
            int column = keys.cardinality() + call;
            RexNode result = Casts.exactly(summed.column(column), top.type(column));
            boolean countsNothing =
                    keys.isEmpty() && calls.get(call).getAggregation().getName().equals("count");
            results.set(column, countsNothing ? Comparisons.coalesce(List.of(result, Literals.integer(0))) : result);
        }
        return Nodes.project(top.step(), summed, results, top.names());
    }

    private List<AggregateCall> split() {
        return aggregate().getAggCallList().stream()
                .filter(call -> !isWhole(call))
                .toList();
    }

    private boolean isWhole(AggregateCall call) {
        return whole.contains(call.getAggregation().getName());
    }

    private Aggregate aggregate() {
        return (Aggregate) top.rel();
    }
}
