package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The keys and aggregate calls of one grouping, gathered while its expressions are translated. The keys come first. */
final class Groups {
    private final Supplier<Node> input;
    private final List<RexNode> prepared = new ArrayList<>();
    private final List<String> preparedNames = new ArrayList<>();
    private final List<AggregateCall> calls = new ArrayList<>();
    private int keys;

    /** The input may still gain columns. */
    Groups(Supplier<Node> input) {
        this.input = input;
    }

    RexNode addKey(RexNode value, String name) {
        prepared.add(value);
        preparedNames.add(name);
        return key(keys++);
    }

    int keyCount() {
        return keys;
    }

    RexNode key(int index) {
        return new RexInputRef(index, Types.nullable(prepared.get(index).getType()));
    }

    /** The key that is this expression over the input, if one is. */
    Optional<RexNode> keyFor(RexNode value) {
        int index = prepared.subList(0, keys).indexOf(value);
        return index < 0 ? Optional.empty() : Optional.of(key(index));
    }

    RexNode collect(String primitive, DataType type, List<RexNode> arguments) {
        List<Integer> positions =
                arguments.stream().map(Fallibility::guard).map(this::prepare).toList();
        int index = IntStream.range(0, calls.size())
                .filter(at -> calls.get(at).getAggregation().getName().equals(primitive)
                        && calls.get(at).getArgList().equals(positions))
                .findFirst()
                .orElse(calls.size());
        if (index == calls.size()) {
            calls.add(Nodes.aggregateCall(primitive, type, positions, primitive));
        }
        return new RexInputRef(keys + index, Types.toCalcite(type));
    }

    /** Whether a column is a count, which is 0 over no rows where any other aggregate is NULL. */
    boolean isCount(int column) {
        return column >= keys
                && calls.get(column - keys).getAggregation().getName().startsWith("count");
    }

    Node aggregate(Step step) {
        if (keys == 0 && calls.isEmpty()) {
            collect("count", DataType.BIGINT, List.of());
        }
        return Nodes.aggregate(step, below(step), ImmutableBitSet.range(keys), calls);
    }

    /** The groups of each set of keys, with NULL for the other keys and the set's position as a last column. */
    Node aggregate(Step step, List<ImmutableBitSet> sets) {
        if (calls.isEmpty()) {
            collect("count", DataType.BIGINT, List.of());
        }
        Node below = below(step);
        List<Node> branches = new ArrayList<>();
        for (ImmutableBitSet set : sets) {
            Node grouped = Nodes.aggregate(step, below, set, calls);
            List<RexNode> row = new ArrayList<>();
            List<String> names = new ArrayList<>(preparedNames.subList(0, keys));
            for (int key = 0; key < keys; key++) {
                row.add(set.get(key) ? grouped.column(set.indexOf(key)) : Literals.nullOf(below.type(key)));
            }
            row.addAll(grouped.columns().subList(set.cardinality(), grouped.width()));
            names.addAll(grouped.names().subList(set.cardinality(), grouped.width()));
            row.add(Literals.integer(branches.size()));
            names.add("grouping_set");
            branches.add(Nodes.project(step, grouped, row, names));
        }
        return branches.size() == 1 ? branches.get(0) : Nodes.union(step, branches);
    }

    private Node below(Step step) {
        return prepared.isEmpty() ? input.get() : Nodes.project(step, input.get(), prepared, preparedNames);
    }

    private int prepare(RexNode argument) {
        if (!prepared.contains(argument)) {
            prepared.add(argument);
            preparedNames.add(
                    argument instanceof RexInputRef same ? input.get().names().get(same.getIndex()) : "argument");
        }
        return prepared.indexOf(argument);
    }
}
