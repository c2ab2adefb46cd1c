package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.flow.Route;
import dev.steelyard.flow.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers {@code route} to a filter for each output. One that no step reads is only counted. */
final class Routes {
    private Routes() {}

    static Outputs route(Context context, Node input, Route route) {
        Step step = context.step();
        List<List<RexNode>> conditions =
                context.each(route.lanes(), lane -> context.conjuncts(lane.text(), Columns.of(input)));
        Map<String, Node> outputs = new LinkedHashMap<>();
        for (int lane = 0; lane < conditions.size(); lane++) {
            outputs.put(route.lanes().get(lane).name().text(), RowSteps.filtered(step, input, conditions.get(lane)));
        }
        outputs.put(
                Route.DEFAULT,
                RowSteps.filtered(
                        step,
                        input,
                        conditions.stream()
                                .map(conjuncts -> Rex.test("is_not_true", Fallibility.guard(Rex.and(conjuncts))))
                                .toList()));
        outputs.forEach((name, rows) -> {
            if (!context.isRead(name)) {
                AggregateCall count = Nodes.aggregateCall("count", DataType.BIGINT, List.of(), "dropped");
                context.effects()
                        .add(new Effect.Dropped(
                                step, Nodes.aggregate(step, rows, ImmutableBitSet.of(), List.of(count)), name));
            }
        });
        return new Outputs(input, outputs);
    }
}
