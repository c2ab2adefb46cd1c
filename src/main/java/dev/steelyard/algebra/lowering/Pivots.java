package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Reshaping;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers {@code pivot} and {@code unpivot}. Each reads its input once. */
final class Pivots {
    private Pivots() {}

    /** Each new column is the aggregate over the rows that have its value. */
    static Node pivot(Context context, Node input, Reshaping.Pivot pivot) {
        Aggregates aggregates = new Aggregates(context, input, pivot.by());
        RexNode on = context.expression(pivot.on(), Columns.of(input));
        for (Operation.Assignment column : pivot.values()) {
            context.part(column.text().span(), () -> {
                RexNode value = Givens.of(context.subject(), column.text(), Types.of(on), context.constants());
                RexNode has = RexLiteral.isNullLiteral(value)
                        ? Rex.test("is_null", on)
                        : Comparisons.compare("equals", on, value);
                aggregates.compute(column.name(), pivot.compute(), has);
            });
        }
        if (!aggregates.hasCalls() && context.diagnostics().isEmpty()) {
            throw new InvalidFlowException(
                    pivot.compute().span(),
                    Code.BAD_EXPRESSION,
                    context.subject() + " needs an aggregate to compute",
                    "such as sum(amount) or count(*)");
        }
        return aggregates.finish();
    }

    /** Pairs each row with the list of names, and picks the value by the name. */
    static Node unpivot(Context context, Node input, Reshaping.Unpivot unpivot) {
        List<Integer> columns = context.each(unpivot.columns(), pick -> context.column(input, pick.column()));
        // As the user wrote them, since a database may store a name in another case.
        List<RexLiteral> labels = unpivot.columns().stream()
                .map(pick -> Literals.text(
                        Objects.requireNonNullElse(pick.alias(), pick.column()).text()))
                .toList();
        if (Set.copyOf(labels).size() < labels.size()) {
            throw new Misuse(Code.DUPLICATE_NAME, "lists a name twice", "list each once");
        }
        Node paired = paired(context.step(), input, labels);
        RexNode label = paired.column(input.width());
        RexNode value = chosen(
                label,
                labels,
                columns.stream().map(input::column).map(Columns::sound).toList());
        Row row = new Row();
        for (int kept : input.all().except(ImmutableBitSet.of(columns))) {
            row.add(new Name(input.names().get(kept), true, context.step().span()), input.column(kept), "");
        }
        context.part(unpivot.name().span(), () -> row.add(unpivot.name(), label, "choose another with name:"));
        context.part(unpivot.value().span(), () -> row.add(unpivot.value(), value, "choose another with value:"));
        return row.over(context.step(), paired);
    }

    /** Each row once for each label, which is its last column. */
    static Node paired(Step step, Node input, List<RexLiteral> labels) {
        Node names = Nodes.values(
                step,
                Types.row(List.of("label"), List.of(Types.toCalcite(DataType.TEXT))),
                labels.stream().map(List::of).toList());
        return Nodes.join(step, input, names, Rex.TRUE, JoinRelType.INNER);
    }

    /** The value that stands at the label's position. */
    static RexNode chosen(RexNode label, List<RexLiteral> labels, List<RexNode> values) {
        return values.size() == 1
                ? values.get(0)
                : Comparisons.caseOf(
                        labels.subList(0, labels.size() - 1).stream()
                                .map(each -> Rex.test("equals", label, each))
                                .toList(),
                        values);
    }
}
