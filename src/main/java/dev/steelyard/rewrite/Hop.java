package dev.steelyard.rewrite;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** A filter, projection or join that work can pass, and the input through which the rows in question come. */
record Hop(Node node, int side) {
    /** The most nodes that one alternative passes, which keeps finding them all linear in the flow's length. */
    static final int LONGEST_PATH = 32;

    /** Whether the node filters or projects each row by itself. */
    static boolean isByRow(Node node) {
        return node.rel() instanceof Filter || (node.rel() instanceof Project project && !project.containsOver());
    }

    /** The hop through which all these columns of the node arrive unchanged. */
    static Optional<Hop> giving(Node node, List<Integer> columns) {
        if (node.rel() instanceof Join) {
            int width = node.input().width();
            return Stream.of(0, 1)
                    .filter(side -> columns.stream().allMatch(column -> column >= width == (side == 1)))
                    .findFirst()
                    .map(side -> new Hop(node, side));
        }
        boolean unchanged = !(node.rel() instanceof Project project)
                || columns.stream().map(project.getProjects()::get).allMatch(RexInputRef.class::isInstance);
        return isByRow(node) && unchanged ? Optional.of(new Hop(node, 0)) : Optional.empty();
    }

    Node input() {
        return node.inputs().get(side);
    }

    /** Where columns that arrive unchanged are in the input. */
    List<Integer> below(List<Integer> columns) {
        return columns.stream()
                .map(column -> node.rel() instanceof Project project
                        ? ((RexInputRef) project.getProjects().get(column)).getIndex()
                        : column - side * node.input().width())
                .toList();
    }

    /** Whether the node can give a row that has NULLs in place of one of the input's. */
    boolean pads() {
        return node.rel() instanceof Join join
                && (side == 0
                        ? join.getJoinType().generatesNullsOnLeft()
                        : join.getJoinType().generatesNullsOnRight());
    }

    /** Whether the node can give one of the input's rows twice. */
    boolean repeats() {
        return node.rel() instanceof Join join
                && join.getJoinType().projectsRight()
                && !Facts.isUnique(
                        node.inputs().get(1 - side), Equalities.of(node).columns(1 - side));
    }

    /** The node's work on other rows, which have the input's columns. It gets an estimate of its own. */
    Node over(Node rows) {
        List<Node> inputs = new ArrayList<>(node.inputs());
        inputs.set(side, rows);
        if (node.rel() instanceof Join join) {
            return Nodes.join(node.step(), inputs.get(0), inputs.get(1), join.getCondition(), join.getJoinType());
        }
        return node.rel() instanceof Project project
                ? Nodes.project(node.step(), rows, project.getProjects(), node.names())
                : Nodes.filter(node.step(), rows, ((Filter) node.rel()).getCondition());
    }

    /** The node over rows that have more columns at their end, which it passes on at its own. */
    Node carry(Node rows, UnaryOperator<Node> estimated) {
        int width = input().width();
        int extra = rows.width() - width;
        List<RexNode> columns;
        Node below = rows;
        if (node.rel() instanceof Project project) {
            columns = project.getProjects();
        } else if (node.rel() instanceof Join join && side == 0) {
            RexNode condition = RexUtil.shift(join.getCondition(), width, extra);
            below = estimated.apply(Nodes.join(node.step(), rows, node.inputs().get(1), condition, join.getJoinType()));
            columns = node.columns().stream()
                    .map(column -> RexUtil.shift(column, width, extra))
                    .toList();
        } else {
            return estimated.apply(over(rows));
        }
        return Nodes.project(
                node.step(),
                below,
                Stream.concat(columns.stream(), rows.columns().stream().skip(width))
                        .toList(),
                Stream.concat(node.names().stream(), rows.names().stream().skip(width))
                        .toList());
    }
}
