package dev.steelyard.algebra;

import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;

/** Repeats each row once for each element that a generator makes of it, with the element as a last column. */
public final class Expand extends SingleRel {
    /** The numbers from 0 to its operand. */
    public static final String COUNT = "expand_count";

    /** The parts of a text between its delimiters. */
    public static final String SPLIT = "expand_split";

    public static final String ARRAY = "expand_array";

    private final RexCall generator;
    private final String name;

    Expand(RelNode input, RexCall generator, String name) {
        super(Nodes.CLUSTER, Nodes.TRAITS, input);
        this.generator = generator;
        this.name = name;
    }

    /** A call whose spelling is a join, and whose type is the element's. */
    public RexCall generator() {
        return generator;
    }

    /** The call whose spelling reads the element from that join. */
    public RexCall element() {
        return (RexCall)
                Rex.call(generator.getOperator().getName() + "_element", Types.of(generator), generator.getOperands());
    }

    @Override
    protected RelDataType deriveRowType() {
        List<RelDataType> types = new ArrayList<>(RelOptUtil.getFieldTypeList(input.getRowType()));
        List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
        types.add(generator.getType());
        names.add(name);
        return Types.row(Nodes.unique(names), types);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Expand(inputs.get(0), generator, name);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("generator", generator);
    }
}
