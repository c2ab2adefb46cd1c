package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Lowers {@code aggregate} to a projection of keys and arguments, the aggregate, and a projection of the results. */
final class Aggregates {
    private final Context context;
    private final Node input;
    private final Groups groups;
    private final Row row = new Row();
    private final List<String> keyNames = new ArrayList<>();
    private boolean hasCalls;

    Aggregates(Context context, Node input, List<Operation.Group> by) {
        this.context = context;
        this.input = input;
        this.groups = new Groups(() -> input);
        by.forEach(this::group);
    }

    static Node aggregate(Context context, Node input, Operation.Aggregate aggregate) {
        Aggregates aggregates = new Aggregates(context, input, aggregate.by());
        aggregate.compute().forEach(assignment -> aggregates.compute(assignment.name(), assignment.text(), Rex.TRUE));
        return aggregates.finish();
    }

    /** Adds a result, whose aggregates see only the rows that meet a condition. */
    void compute(Name name, Text expression, RexNode among) {
        RexNode result = context.expressionOrBroken(expression, new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name key) {
                return key(qualifier, key);
            }

            @Override
            public Optional<Grouping> grouping() {
                return Optional.of(new Grouping(Columns.of(input), among, Aggregates.this::collect));
            }
        });
        context.part(name.span(), () -> row.add(name, result, "give the result another name"));
    }

    boolean hasCalls() {
        return hasCalls;
    }

    Node finish() {
        return row.over(context.step(), groups.aggregate(context.step()));
    }

    private void group(Operation.Group group) {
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
        RexNode result = groups.addKey(key, name.text());
        context.part(name.span(), () -> row.add(name, result, "list it once"));
    }

    private RexNode key(@Nullable Name qualifier, Name name) {
        Optional<Integer> named = qualifier == null ? Columns.lookUp(keyNames, name) : Optional.empty();
        return Columns.sound(named.map(groups::key)
                .or(() -> groups.keyFor(Columns.of(input).column(qualifier, name)))
                .orElseThrow(() -> new Misuse(
                        Code.BAD_EXPRESSION,
                        "reads \"" + name.text() + "\" outside an aggregate, but does not group by it",
                        "add it to by:, or write an aggregate such as max(" + name.text() + ")")));
    }

    private RexNode collect(String primitive, DataType type, List<RexNode> arguments) {
        hasCalls = true;
        return groups.collect(primitive, type, arguments);
    }
}
