package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Literals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Shapes a step's rows for a reader: in the order of the last sort, if the steps since have kept it, and cut to a limit. */
final class Previews {
    /** A node with extra columns at its end, which carry the order of a sort below it. */
    private record Ordered(Node node, List<RelFieldCollation> keys) {}

    private Previews() {}

    static Node of(Node node, long limit) {
        Ordered ordered = carry(node).orElse(new Ordered(node, List.of()));
        if (ordered.keys().isEmpty() && limit == 0) {
            return node;
        }
        Node sorted =
                Nodes.sort(node.step(), ordered.node(), ordered.keys(), limit == 0 ? null : Literals.integer(limit));
        return Nodes.project(node.step(), sorted, node.columns(), node.names());
    }

    /** The same rows under a sort, with its keys as extra columns, if they have an order. */
    static Node inOrder(Node node) {
        return carry(node)
                .map(ordered -> Nodes.sort(node.step(), ordered.node(), ordered.keys(), null))
                .orElse(node);
    }

    private static Optional<Ordered> carry(Node top) {
        Deque<Node> above = new ArrayDeque<>();
        Node node = top;
        while (keepsOrder(node.rel())) {
            above.push(node);
            node = node.input();
        }
        if (!(node.rel() instanceof Sort sort)) {
            return Optional.empty();
        }
        Ordered ordered = extend(node, node, node.columns(), sort.getCollation().getFieldCollations());
        for (Node later : above) {
            ordered = over(later, ordered);
        }
        return Optional.of(ordered);
    }

    private static boolean keepsOrder(RelNode rel) {
        return rel instanceof Filter
                || rel instanceof Project
                || (rel instanceof Join join && !join.getJoinType().generatesNullsOnLeft());
    }

    private static Ordered over(Node node, Ordered below) {
        if (node.rel() instanceof Project project) {
            return extend(node, below.node(), project.getProjects(), below.keys());
        }
        if (!(node.rel() instanceof Join join)) {
            return new Ordered(node.withInputs(List.of(below.node())), below.keys());
        }
        int width = node.input().width();
        int extra = below.node().width() - width;
        Node joined = Nodes.join(
                node.step(),
                below.node(),
                node.inputs().get(1),
                RexUtil.shift(join.getCondition(), width, extra),
                join.getJoinType());
        List<RexNode> visible = node.columns().stream()
                .map(column -> RexUtil.shift(column, width, extra))
                .toList();
        return extend(node, joined, visible, below.keys());
    }

    private static Ordered extend(Node original, Node input, List<RexNode> visible, List<RelFieldCollation> keys) {
        List<RexNode> columns = new ArrayList<>(visible);
        List<String> names = new ArrayList<>(original.names());
        List<RelFieldCollation> carried = new ArrayList<>();
        for (RelFieldCollation key : keys) {
            carried.add(key.withFieldIndex(columns.size()));
            columns.add(input.column(key.getFieldIndex()));
            names.add(input.names().get(key.getFieldIndex()));
        }
        return new Ordered(Nodes.project(original.step(), input, columns, names), carried);
    }
}
