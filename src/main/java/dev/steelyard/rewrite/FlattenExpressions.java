package dev.steelyard.rewrite;

import com.google.common.collect.Iterables;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** Makes one CASE of nested ones, and one concatenation of nested ones. Each change removes a call, so it ends. */
final class FlattenExpressions implements UnaryOperator<Graph> {
    @Override
    public Graph apply(Graph graph) {
        List<Note> notes = new ArrayList<>();
        return graph.rewrite((original, node) -> {
                    UnaryOperator<RexNode> flatten = value -> flattened(
                            value, phrase -> notes.add(new Note(node.step().id(), phrase)));
                    if (node.rel() instanceof Project project) {
                        List<RexNode> flat =
                                project.getProjects().stream().map(flatten).toList();
                        return flat.equals(project.getProjects())
                                ? node
                                : Nodes.project(node.step(), node.input(), flat, node.names());
                    }
                    if (node.rel() instanceof Filter filter) {
                        RexNode flat = flatten.apply(filter.getCondition());
                        return flat.equals(filter.getCondition())
                                ? node
                                : Nodes.filter(node.step(), node.input(), flat);
                    }
                    return node;
                })
                .noting(notes);
    }

    private static RexNode flattened(RexNode expression, Consumer<String> note) {
        if (!(expression instanceof RexCall written) || written instanceof RexOver) {
            return expression;
        }
        List<RexNode> operands = written.getOperands().stream()
                .map(operand -> flattened(operand, note))
                .toList();
        RexCall call = operands.equals(written.getOperands()) ? written : written.clone(written.getType(), operands);
        if (call.isA(SqlKind.CASE)) {
            List<RexNode> arms = withElseInLine(withConditionsJoined(operands));
            if (!arms.equals(operands)) {
                note.accept("has its nested CASE or IIF flattened");
                return call.clone(call.getType(), arms);
            }
        }
        // concat() skips a NULL by a COALESCE around each operand. In concat(a || b, c) the first one is needed.
        if (call.isA(SqlKind.COALESCE) && isConcat(operands.get(0)) && isNeverNull(operands.get(0))) {
            note.accept("has its nested CONCAT flattened");
            return operands.get(0);
        }
        return isConcat(call) ? appended(operands.get(0), operands.get(1)) : call;
    }

    /** The arms of a CASE that is the ELSE of another are tried in the same order either way. */
    private static List<RexNode> withElseInLine(List<RexNode> arms) {
        return Iterables.getLast(arms) instanceof RexCall inner && inner.isA(SqlKind.CASE)
                ? Stream.concat(arms.stream().limit(arms.size() - 1L), inner.getOperands().stream())
                        .toList()
                : arms;
    }

    /**
     * {@code iif(a, iif(b, x, y), y)} is {@code iif(a and b, x, y)}. Only the last arm can change so, since a row with a but
     * not b would go on to a later one. And b must not fail, since AND has no order: it could see rows without a.
     */
    private static List<RexNode> withConditionsJoined(List<RexNode> arms) {
        int last = arms.size() - 3;
        if (!(arms.get(last + 1) instanceof RexCall inner)
                || !inner.isA(SqlKind.CASE)
                || inner.getOperands().size() != 3
                || !inner.getOperands().get(2).equals(arms.get(last + 2))
                || Fallibility.canFail(inner.getOperands().get(0))
                || Fallibility.canFail(arms.get(last))
                || Rex.isConstant(inner.getOperands().get(0))) {
            return arms;
        }
        List<RexNode> joined = new ArrayList<>(arms);
        joined.set(last, Rex.and(List.of(arms.get(last), inner.getOperands().get(0))));
        joined.set(last + 1, inner.getOperands().get(1));
        return joined;
    }

    /** One chain from left to right. */
    private static RexNode appended(RexNode left, RexNode right) {
        if (isConcat(right)) {
            List<RexNode> parts = ((RexCall) right).getOperands();
            return appended(appended(left, parts.get(0)), parts.get(1));
        }
        return Rex.call("concat", DataType.TEXT, left, right);
    }

    private static boolean isNeverNull(RexNode text) {
        if (!(text instanceof RexCall call)) {
            return text instanceof RexLiteral literal && !literal.isNull();
        }
        return call.isA(SqlKind.COALESCE)
                ? call.getOperands().stream().anyMatch(FlattenExpressions::isNeverNull)
                : isConcat(call) && call.getOperands().stream().allMatch(FlattenExpressions::isNeverNull);
    }

    private static boolean isConcat(RexNode value) {
        return value instanceof RexCall call
                && !(call.getOperator() instanceof UserCall)
                && call.getOperator().getName().equals("concat");
    }
}
