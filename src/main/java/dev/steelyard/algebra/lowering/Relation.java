package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * The rows of a query.
 *
 * @param names those of its own columns, which may repeat. In a correlated subquery, the keys come before them.
 */
record Relation(Node node, List<String> names) {
    static Relation of(Node node) {
        return new Relation(node, node.names());
    }

    int keys() {
        return node.width() - names.size();
    }

    List<RexNode> values() {
        return node.columns().subList(keys(), node.width());
    }
}
