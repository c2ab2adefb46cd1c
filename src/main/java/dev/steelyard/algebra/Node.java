package dev.steelyard.algebra;

import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** One Calcite operator and the step that it came from. Two nodes are the same only if they are one object. */
public final class Node {
    private final Step step;
    private final RelNode rel;
    private final List<Node> inputs;

    private final OptionalDouble expectedRows;

    Node(Step step, RelNode rel, List<Node> inputs) {
        this(step, rel, inputs, OptionalDouble.empty());
    }

    private Node(Step step, RelNode rel, List<Node> inputs, OptionalDouble expectedRows) {
        this.expectedRows = expectedRows;
        this.step = step;
        this.rel = rel;
        this.inputs = List.copyOf(inputs);
    }

    public Step step() {
        return step;
    }

    public RelNode rel() {
        return rel;
    }

    public List<Node> inputs() {
        return inputs;
    }

    public Node input() {
        return inputs.get(0);
    }

    public Node withInputs(List<Node> others) {
        if (others.equals(inputs)) {
            return this;
        }
        return new Node(
                step, rel.copy(rel.getTraitSet(), others.stream().map(Node::rel).toList()), others, expectedRows);
    }

    /** The same node, with an estimate that a rewrite knows better than the node's operator and inputs can tell. */
    public Node expecting(double rows) {
        return new Node(step, rel, inputs, OptionalDouble.of(rows));
    }

    public OptionalDouble expectedRows() {
        return expectedRows;
    }

    public List<String> names() {
        return rel.getRowType().getFieldNames();
    }

    public int width() {
        return rel.getRowType().getFieldCount();
    }

    public ImmutableBitSet all() {
        return ImmutableBitSet.range(width());
    }

    public RexNode column(int index) {
        return RexInputRef.of(index, rel.getRowType());
    }

    public List<RexNode> columns() {
        return IntStream.range(0, width()).mapToObj(this::column).toList();
    }

    public DataType type(int index) {
        return Types.of(column(index));
    }

    @Override
    public String toString() {
        return step.id() + ":" + rel.getRelTypeName();
    }
}
