package dev.steelyard.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Effort;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes once, in a projection below, what a projection has several times. It takes only what some column computes for
 * every row, so it adds no work. Each new projection has smaller expressions, so it ends.
 *
 * <p>A call that can fail never leaves its guard: outside {@code case when b <> 0 then a / b end} it would see the zero.
 */
final class FactorCommonExpressions implements UnaryOperator<Graph> {
    @Override
    public Graph apply(Graph graph) {
        Liveness liveness = new Liveness(graph);
        List<Note> notes = new ArrayList<>();
        return graph.rewrite((original, node) -> {
                    if (!(node.rel() instanceof Project project) || project.containsOver()) {
                        return node;
                    }
                    Optional<Node> factored = factored(node, project.getProjects(), liveness.of(original));
                    factored.ifPresent(
                            done -> notes.add(new Note(node.step().id(), "computes a repeated expression once")));
                    return factored.orElse(node);
                })
                .noting(notes);
    }

    private static Optional<Node> factored(Node node, List<RexNode> expressions, ImmutableBitSet live) {
        Repeats repeats = new Repeats(node.input());
        live.forEachInt(column -> repeats.count(expressions.get(column), false));
        List<RexNode> rest = new ArrayList<>(expressions);
        live.forEachInt(column -> rest.set(column, repeats.replace(expressions.get(column), false)));
        int width = node.input().width();
        if (repeats.columns.size() == width) {
            return Optional.empty();
        }
        List<String> names = new ArrayList<>(node.input().names());
        names.addAll(Collections.nCopies(repeats.columns.size() - width, "common"));
        Node below = Nodes.project(node.step(), node.input(), repeats.columns, names);
        return Optional.of(Nodes.project(
                node.step(), factored(below, repeats.columns, below.all()).orElse(below), rest, node.names()));
    }

    private static final class Repeats {
        private final Multiset<RexNode> uses = HashMultiset.create();
        private final Set<RexNode> always = new HashSet<>();
        /** The input's columns, then the shared expressions. */
        private final List<RexNode> columns;

        Repeats(Node input) {
            columns = new ArrayList<>(input.columns());
        }

        void count(RexNode expression, boolean guarded) {
            if (!(expression instanceof RexCall call)) {
                return;
            }
            if (mayMove(call, guarded)) {
                uses.add(call);
                if (!guarded) {
                    always.add(call);
                }
            }
            for (int operand = 0; operand < call.getOperands().size(); operand++) {
                count(call.getOperands().get(operand), guarded || isGuarded(call, operand));
            }
        }

        RexNode replace(RexNode expression, boolean guarded) {
            if (!(expression instanceof RexCall call)) {
                return expression;
            }
            if (always.contains(call) && Effort.isWorthSharing(call, uses.count(call)) && mayMove(call, guarded)) {
                if (!columns.contains(call)) {
                    columns.add(call);
                }
                return new RexInputRef(columns.indexOf(call), Types.nullable(call.getType()));
            }
            return call.clone(
                    call.getType(),
                    IntStream.range(0, call.getOperands().size())
                            .mapToObj(operand ->
                                    replace(call.getOperands().get(operand), guarded || isGuarded(call, operand)))
                            .toList());
        }

        /** A user's function may answer each call differently, and an array is no column in most databases. */
        private static boolean mayMove(RexCall call, boolean guarded) {
            return Types.kind(call).isSortable()
                    && Types.kind(call) != Kind.NULL
                    && !UserCall.isIn(call)
                    && !(guarded && Fallibility.canFail(call));
        }

        /** A database may take the operands of AND and OR in any order, so none of them is sure to be computed. */
        private static boolean isGuarded(RexCall call, int operand) {
            return call.isA(SqlKind.AND)
                    || call.isA(SqlKind.OR)
                    || (operand > 0 && (call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE)));
        }
    }
}
