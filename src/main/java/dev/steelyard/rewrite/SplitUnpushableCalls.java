package dev.steelyard.rewrite;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Legality;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.flow.Optimize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Gives each call that some database of the flow cannot run a node of its own, so that it holds back only itself: what it
 * reads can be pushed to the source, and what reads it to the target. It splits each node once, so it ends.
 *
 * <p>A call that can fail never leaves a condition behind: outside {@code case when b <> 0 then a / b end} it would see the zero.
 */
final class SplitUnpushableCalls implements UnaryOperator<Graph> {
    /** Until the first projection's width is known, the refused calls are numbered from here. */
    private static final int LATER = 1 << 20;

    private final Optimize optimize;
    private List<Legality> databases = List.of();

    SplitUnpushableCalls(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        databases =
                graph.sites().stream().map(site -> new Legality(site.dialect())).toList();
        Liveness liveness = new Liveness(graph);
        return graph.rewrite((original, node) -> {
            if (node.step().at() != null || optimize.stopsAt(node.step())) {
                return node;
            }
            if (node.rel() instanceof Project project) {
                return split(node, project.getProjects(), liveness.of(original));
            }
            return node.rel() instanceof Join join && join.getJoinType() == JoinRelType.INNER
                    ? split(node, join)
                    : node;
        });
    }

    /** The other conjuncts still join the rows. A key stays, since without it every pair of rows would be made. */
    private Node split(Node node, Join join) {
        Equalities keys = Equalities.of(node);
        List<RexNode> refused = keys.rest().stream().filter(this::isRefused).toList();
        List<RexNode> kept = Rex.conjuncts(join.getCondition()).stream()
                .filter(conjunct -> !refused.contains(conjunct))
                .toList();
        if (refused.isEmpty() || keys.isEmpty() || kept.stream().anyMatch(this::isRefused)) {
            return node;
        }
        return Nodes.filter(
                node.step(),
                Nodes.join(node.step(), node.input(), node.inputs().get(1), Rex.and(kept), JoinRelType.INNER),
                Rex.and(refused));
    }

    private Node split(Node node, List<RexNode> expressions, ImmutableBitSet live) {
        List<RexNode> used = live.asList().stream().map(expressions::get).toList();
        if (used.stream().noneMatch(this::isRefused)) {
            return node;
        }
        Node input = node.input();
        List<RexNode> before = new ArrayList<>(input.columns());
        List<RexNode> refused = new ArrayList<>();
        Map<Integer, String> names = new HashMap<>();
        List<RexNode> after = new ArrayList<>();
        for (RexNode expression : expressions) {
            int column = after.size();
            RexNode rest = live.get(column) ? lift(expression, before, refused) : expression;
            if (rest instanceof RexInputRef same && same.getIndex() >= input.width()) {
                names.putIfAbsent(same.getIndex(), node.names().get(column));
            }
            after.add(rest);
        }
        if (before.size() == input.width()
                && live.asList().stream().map(after::get).allMatch(SplitUnpushableCalls::isTrivial)) {
            return node;
        }
        List<String> early = IntStream.range(0, before.size())
                .mapToObj(column ->
                        column < input.width() ? input.names().get(column) : names.getOrDefault(column, "argument"))
                .toList();
        Node first = before.size() == input.width() ? input : Nodes.project(node.step(), input, before, early);
        Node second = Nodes.project(
                node.step(),
                first,
                Stream.concat(first.columns().stream(), refused.stream()).toList(),
                Stream.concat(
                                early.stream(),
                                IntStream.range(0, refused.size())
                                        .mapToObj(call -> names.getOrDefault(LATER + call, "computed")))
                        .toList());
        return Nodes.project(
                node.step(),
                second,
                after.stream()
                        .map(value ->
                                Rex.renumber(value, column -> column < LATER ? column : column - LATER + first.width()))
                        .toList(),
                node.names());
    }

    /** What remains of an expression once its parts have been added to the two projections. */
    private RexNode lift(RexNode expression, List<RexNode> before, List<RexNode> refused) {
        if (!isRefused(expression)) {
            return isTrivial(expression) ? expression : columnOf(expression, before, 0);
        }
        RexCall call = (RexCall) expression;
        boolean staysWhole = isItselfRefused(call)
                || IntStream.range(0, call.getOperands().size())
                        .anyMatch(operand -> isRefused(call.getOperands().get(operand)) && !mayLeave(call, operand));
        if (staysWhole) {
            return columnOf(withoutPushable(call, before), refused, LATER);
        }
        return call.clone(
                call.getType(),
                call.getOperands().stream()
                        .map(operand -> isRefused(operand) ? lift(operand, before, refused) : operand)
                        .toList());
    }

    private RexNode withoutPushable(RexNode expression, List<RexNode> before) {
        if (isTrivial(expression) || expression instanceof RexOver) {
            return expression;
        }
        if (!isRefused(expression)) {
            return columnOf(expression, before, 0);
        }
        RexCall call = (RexCall) expression;
        return call.clone(
                call.getType(),
                IntStream.range(0, call.getOperands().size())
                        .mapToObj(operand -> mayLeave(call, operand)
                                ? withoutPushable(call.getOperands().get(operand), before)
                                : call.getOperands().get(operand))
                        .toList());
    }

    /** Whether an operand may be computed for every row: it always is, or it cannot fail. */
    private static boolean mayLeave(RexCall call, int operand) {
        boolean conditional = operand > 0 && (Primitives.isSyntax(call) || call.isA(SqlKind.COALESCE));
        return !conditional
                || !(Fallibility.canFail(call.getOperands().get(operand))
                        || Rex.isConstant(call.getOperands().get(operand)));
    }

    private boolean isItselfRefused(RexCall call) {
        return call instanceof RexOver
                || isRefused(call.clone(
                        call.getType(),
                        call.getOperands().stream()
                                .map(operand ->
                                        operand instanceof RexCall ? new RexInputRef(0, operand.getType()) : operand)
                                .toList()));
    }

    private boolean isRefused(RexNode expression) {
        return databases.stream()
                .anyMatch(database -> database.refusal(expression).isPresent());
    }

    private static boolean isTrivial(RexNode expression) {
        return !(expression instanceof RexCall) || (Rex.isConstant(expression) && !UserCall.isIn(expression));
    }

    private static RexNode columnOf(RexNode value, List<RexNode> projection, int first) {
        if (!projection.contains(value) || UserCall.isIn(value)) {
            projection.add(value);
        }
        return new RexInputRef(first + projection.lastIndexOf(value), Types.nullable(value.getType()));
    }
}
