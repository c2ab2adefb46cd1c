package dev.steelyard.place;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Node;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Cost;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Site;
import java.util.Optional;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;

/** Weighs the estimated bytes moved and rows worked on by each dialect's constants. */
record VolumeCosts(Estimates estimates, Roles roles) implements CostModel {
    @Override
    public double work(Node node, Site site) {
        Dialect dialect = site.dialect();
        if (node.rel() instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
            return 0;
        }
        double rows = node.inputs().stream()
                .mapToDouble(input -> estimates.of(input).rows())
                .sum();
        double work = rows * dialect.cost(Cost.WORK_NS_PER_ROW);
        if (node.rel() instanceof Join && triesEveryPair(node, site)) {
            work += estimates.of(node.input()).rows()
                    * estimates.of(node.inputs().get(1)).rows()
                    * dialect.cost(Cost.LOOP_NS_PER_PAIR);
        }
        return work;
    }

    @Override
    public Optional<String> drawback(Node node, Site site) {
        return node.rel() instanceof Join && !Equalities.of(node).isEmpty() && triesEveryPair(node, site)
                ? Optional.of(
                        site.name() + " would try every pair of rows, having no hash join and no index on the keys")
                : Optional.empty();
    }

    @Override
    public double transfer(Node node, ImmutableBitSet columns, Site from, Site to, boolean staged) {
        double perByte = from.dialect().cost(Cost.EXPORT_NS_PER_BYTE)
                + (staged ? to.dialect().cost(Cost.STAGE_NS_PER_BYTE) : 0);
        return estimates.of(node).bytes(columns) * perByte;
    }

    @Override
    public double start(Site site) {
        return site.dialect().cost(Cost.START_NS);
    }

    /** A site that takes staging tables can index one for the join. */
    private boolean triesEveryPair(Node join, Site site) {
        return Equalities.of(join).isEmpty()
                || !(site.dialect().can(Capability.HASH_JOIN) || roles.stages(site) || Facts.joinsByIndex(join, site));
    }
}
