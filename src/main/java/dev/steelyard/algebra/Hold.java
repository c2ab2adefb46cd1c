package dev.steelyard.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Its input's rows, computed once and stored, so that each reader gets the same ones. */
public final class Hold extends SingleRel {
    Hold(RelNode input) {
        super(Nodes.CLUSTER, Nodes.TRAITS, input);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Hold(inputs.get(0));
    }
}
