package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lowers {@code aggregate} to a projection of keys and arguments, the aggregate, and a projection of the results. */
final class Aggregates implements Scope {
    private final Context context;
    private final Node input;
    private final List<RexNode> prepared = new ArrayList<>();
    private final List<String> preparedNames = new ArrayList<>();
    private final List<String> keyNames = new ArrayList<>();
    private final List<AggregateCall> calls = new ArrayList<>();

    private Aggregates(Context context, Node input) {
        this.context = context;
        this.input = input;
    }

    static Node aggregate(Context context, Node input, Operation.Aggregate aggregate) {
        return new Aggregates(context, input).lower(aggregate);
    }

    private Node lower(Operation.Aggregate aggregate) {
        Row row = new Row();
        for (Operation.Group group : aggregate.by()) {
            Text expression = group.expression();
            Optional<Integer> same = expression != null
                    ? Optional.empty()
                    : context.diagnostics().attempt(() -> context.column(input, group.name()));
            RexNode key = expression != null
                    ? context.expressionOrBroken(expression, Columns.of(input))
                    : same.map(input::column).orElseGet(Rex::broken);
            Name name = new Name(
                    same.map(input.names()::get).orElse(group.name().text()),
                    group.name().exact(),
                    group.name().span());
            keyNames.add(name.text());
            preparedNames.add(name.text());
            prepared.add(key);
            RexNode result = key(prepared.size() - 1);
            context.part(name.span(), () -> row.add(name, result, "list it once"));
        }
        for (Operation.Assignment assignment : aggregate.compute()) {
            RexNode result = context.expressionOrBroken(assignment.text(), this);
            context.part(
                    assignment.name().span(), () -> row.add(assignment.name(), result, "give the result another name"));
        }
        if (keyNames.isEmpty() && calls.isEmpty()) {
            collect("count", DataType.BIGINT, List.of());
        }
        Step step = context.step();
        Node below = prepared.isEmpty() ? input : Nodes.project(step, input, prepared, preparedNames);
        return row.over(step, Nodes.aggregate(step, below, ImmutableBitSet.range(keyNames.size()), calls));
    }

    @Override
    public RexNode column(@Nullable Name qualifier, Name name) {
        Optional<Integer> key = qualifier == null ? Columns.lookUp(keyNames, name) : Optional.empty();
        int index = key.orElseGet(() ->
                prepared.subList(0, keyNames.size()).indexOf(Columns.of(input).column(qualifier, name)));
        if (index < 0) {
            throw new Misuse(
                    Code.BAD_EXPRESSION,
                    "reads \"" + name.text() + "\" outside an aggregate, but does not group by it",
                    "add it to by:, or write an aggregate such as max(" + name.text() + ")");
        }
        return Columns.sound(key(index));
    }

    @Override
    public Optional<Grouping> grouping() {
        return Optional.of(new Grouping(Columns.of(input), this::collect));
    }

    private RexNode key(int index) {
        return new RexInputRef(index, Types.nullable(prepared.get(index).getType()));
    }

    private RexNode collect(String primitive, DataType type, List<RexNode> arguments) {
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
        return new RexInputRef(keyNames.size() + index, Types.toCalcite(type));
    }

    private int prepare(RexNode argument) {
        if (!prepared.contains(argument)) {
            prepared.add(argument);
            preparedNames.add(
                    argument instanceof RexInputRef same ? input.names().get(same.getIndex()) : "argument");
        }
        return prepared.indexOf(argument);
    }
}
