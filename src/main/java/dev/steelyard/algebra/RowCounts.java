package dev.steelyard.algebra;

import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

/** Which nodes must have the same number of rows, so that a count of one is a count of all. */
public final class RowCounts {
    private RowCounts() {}

    /** Whether the node gives one row for each row of its first input. */
    public static boolean keepsCount(Node node) {
        RelNode rel = node.rel();
        if (rel instanceof Join join) {
            return join.getJoinType() == JoinRelType.LEFT
                    && Facts.isUnique(node.inputs().get(1), Equalities.of(node).columns(1));
        }
        return rel instanceof Project
                || rel instanceof Hold
                || (rel instanceof Sort sort && sort.fetch == null && sort.offset == null);
    }

    /** For each node that keeps its input's count, the node at which that count arose. */
    public static Map<Node, Node> origins(Graph graph) {
        Map<Node, Node> origins = new HashMap<>();
        for (Node node : graph.nodes()) {
            if (keepsCount(node)) {
                origins.put(node, origins.getOrDefault(node.input(), node.input()));
            }
        }
        return origins;
    }
}
