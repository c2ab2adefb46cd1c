package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Rejection;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.flow.Operation;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;

/** Lowers {@code check} and {@code warn}. */
final class Checks {
    private Checks() {}

    /** The rules are the arms of one CASE, so that a cast in one never sees a row that an earlier one rejected. */
    static Outputs check(Context context, Node input, Operation.Check check) {
        List<RexNode> conditions = context.each(
                check.rules(), rule -> Fallibility.guard(Rex.and(context.conjuncts(rule.text(), Columns.of(input)))));
        List<RexNode> reasons = new ArrayList<>();
        check.rules().forEach(rule -> reasons.add(Literals.text(rule.name().text())));
        reasons.add(Literals.nullOf(DataType.TEXT));
        RexNode reason = Comparisons.caseOf(
                conditions.stream().map(holds -> Rex.test("is_not_true", holds)).toList(), reasons);
        Node judged = Nodes.append(context.step(), input, reason, Rejection.REASON);
        Rejects.count(context, judged, Rejects.key(input), RelOptUtil.InputFinder.bits(reason), check.onlyWarns());
        return check.onlyWarns() ? Outputs.of(input) : Rejects.split(context, judged, input.width());
    }
}
