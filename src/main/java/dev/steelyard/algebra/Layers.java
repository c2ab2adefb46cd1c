package dev.steelyard.algebra;

import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** A node that gains columns only at its end, so that the expressions over it stay valid while it grows. */
public final class Layers {
    private final Step step;
    private Node node;

    /** Whether the node is a projection made here, which can take more columns. */
    private boolean open;

    public Layers(Step step, Node node) {
        this.step = step;
        this.node = node;
    }

    public Node node() {
        return node;
    }

    /** Goes on from a filter or a join over the node. */
    public void replace(Node grown) {
        node = grown;
        open = false;
    }

    /** A column with the value. Values share a projection until one reads another, or one is a window and another is not. */
    public RexNode column(RexNode value, String name) {
        if (value instanceof RexInputRef) {
            return value;
        }
        List<RexNode> computed = open ? ((Project) node.rel()).getProjects() : List.of();
        if (computed.contains(value) && !UserCall.isIn(value)) {
            return node.column(computed.indexOf(value));
        }
        if (fitsBeside(value)) {
            node = Nodes.project(
                    step,
                    node.input(),
                    Stream.concat(computed.stream(), Stream.of(value)).toList(),
                    Stream.concat(node.names().stream(), Stream.of(name)).toList());
        } else {
            node = Nodes.append(step, node, value, name);
        }
        open = true;
        return node.column(node.width() - 1);
    }

    private boolean fitsBeside(RexNode value) {
        return open
                && node.input().all().contains(RelOptUtil.InputFinder.bits(value))
                && ((Project) node.rel()).containsOver() == RexOver.containsOver(value);
    }
}
