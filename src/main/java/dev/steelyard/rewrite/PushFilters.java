package dev.steelyard.rewrite;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Legality;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.flow.Optimize;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves each filter towards its source, so that fewer rows are joined and moved. It only ever moves down, so it ends.
 *
 * <p>A filter that can fail stays: below {@code b <> 0}, the filter {@code a / b > 1} would see the zero.
 */
final class PushFilters implements UnaryOperator<Graph> {
    private final Optimize optimize;
    private final Set<Node> shared = new HashSet<>();
    private final Set<Dialect> dialects = new LinkedHashSet<>();

    PushFilters(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        return graph.rewrite((original, node) -> {
            if (node.rel() instanceof Scan scan) {
                dialects.add(scan.source().site().dialect());
            }
            Node moved = node.rel() instanceof Filter filter && mayMove(node.step(), filter.getCondition())
                    ? below(node.step(), filter.getCondition(), node.input()).orElse(node)
                    : node;
            if (graph.isShared(original)) {
                shared.add(moved);
            }
            return moved;
        });
    }

    /** One that the user wants elsewhere would drag the steps that it passed along with it. */
    private boolean mayMove(Step step, RexNode condition) {
        List<Text> preferred = optimize.prefer().getOrDefault(step.kind(), List.of());
        return !Fallibility.canFail(condition)
                && step.at() == null
                && !optimize.stopsAt(step)
                && (preferred.isEmpty() || preferred.get(0).value().equals("source"))
                && runsInEverySource(condition);
    }

    private boolean runsInEverySource(RexNode condition) {
        return dialects.stream()
                .allMatch(dialect -> new Legality(dialect).refusal(condition).isEmpty());
    }

    private Node filtered(Step step, RexNode condition, Node node) {
        return below(step, condition, node).orElseGet(() -> Nodes.filter(step, node, condition));
    }

    /** The node with the filter somewhere beneath it, if it can go there. */
    private Optional<Node> below(Step step, RexNode condition, Node node) {
        // The other readers of a shared node want the rows that this filter drops.
        if (shared.contains(node) || optimize.stopsAt(node.step())) {
            return Optional.empty();
        }
        RelNode rel = node.rel();
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(condition);
        if (rel instanceof Filter filter) {
            boolean worthPassing =
                    !runsInEverySource(filter.getCondition()) || node.step().at() != null;
            return (worthPassing
                            ? Optional.of(filtered(step, condition, node.input()))
                            : below(step, condition, node.input()))
                    .map(input -> node.withInputs(List.of(input)));
        }
        // Below a window, it would change which row is the first.
        if (rel instanceof Project project
                && !project.containsOver()
                && used.asList().stream()
                        .allMatch(column -> project.getProjects().get(column) instanceof RexInputRef)) {
            return into(node, 0, step, Rex.substitute(condition, project.getProjects()::get));
        }
        // With no keys, an aggregate gives its row even when "false" has removed all of its input.
        if (rel instanceof Aggregate aggregate
                && aggregate.getGroupCount() > 0
                && ImmutableBitSet.range(aggregate.getGroupCount()).contains(used)) {
            return into(
                    node,
                    0,
                    step,
                    Rex.substitute(
                            condition,
                            key -> node.input().column(aggregate.getGroupSet().nth(key))));
        }
        if (rel instanceof Union) {
            return Optional.of(node.withInputs(node.inputs().stream()
                    .map(input -> filtered(step, condition, input))
                    .toList()));
        }
        // On a side that an outer join pads with NULLs, "flag is null" would turn the removed rows into matches.
        if (rel instanceof Join join) {
            ImmutableBitSet left = node.input().all();
            if (left.contains(used) && !join.getJoinType().generatesNullsOnLeft()) {
                return into(node, 0, step, condition);
            }
            if (!used.isEmpty() && !left.intersects(used) && !join.getJoinType().generatesNullsOnRight()) {
                return into(node, 1, step, RexUtil.shift(condition, -left.cardinality()));
            }
        }
        return Optional.empty();
    }

    private Optional<Node> into(Node node, int side, Step step, RexNode condition) {
        List<Node> inputs = new ArrayList<>(node.inputs());
        inputs.set(side, filtered(step, condition, inputs.get(side)));
        return Optional.of(node.withInputs(inputs));
    }
}
