package dev.steelyard.algebra;

import com.google.common.math.LongMath;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.dialect.Dialect;
import java.util.function.Function;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * How large the one query is that computes a node. Past a dialect's limits a database refuses it, takes minutes to plan it,
 * or, as DuckDB does some hundreds of subqueries deep, overflows its native stack and ends the process.
 *
 * @param depth the longest chain of operators
 * @param parts the operators that may need a CTE or a joined table of their own, each as often as it is read
 */
public record Extent(int depth, long parts) {
    /** That of reading a table. */
    public static final Extent NONE = new Extent(0, 0);

    public static Extent of(Graph graph, Node node, Function<Node, Extent> ofInput) {
        if (node.inputs().isEmpty()) {
            return NONE;
        }
        int depth = 0;
        long parts = (onlyRenames(node) || addsCondition(node)) && !graph.isShared(node) ? 0 : 1 + extraCtes(node);
        for (Node input : node.inputs()) {
            Extent below = ofInput.apply(input);
            depth = Math.max(depth, below.depth);
            parts = LongMath.saturatedAdd(parts, below.parts);
        }
        return new Extent(depth + 1, parts);
    }

    public boolean fits(Dialect dialect) {
        return depth <= dialect.maxQueryDepth() && parts <= dialect.maxQueryParts();
    }

    /** A condition may need a fence around a step that has a CTE already, and a full join may be spelled as a union. */
    private static long extraCtes(Node node) {
        if (node.rel() instanceof Join join && join.getJoinType() == JoinRelType.FULL) {
            return 3;
        }
        Node input = node.input();
        boolean followsNamed =
                input.step().named() && !input.step().id().equals(node.step().id());
        return followsNamed && (node.rel() instanceof Filter || node.rel() instanceof Join) ? 1 : 0;
    }

    private static boolean addsCondition(Node node) {
        return node.rel() instanceof Filter filter
                && node.input().rel() instanceof Filter
                && node.input().step().id().equals(node.step().id())
                && !Fallibility.canFail(filter.getCondition());
    }

    private static boolean onlyRenames(Node node) {
        return !node.step().named()
                && node.rel() instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance);
    }
}
