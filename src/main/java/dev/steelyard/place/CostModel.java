package dev.steelyard.place;

import dev.steelyard.algebra.Node;
import dev.steelyard.site.Site;
import java.util.Optional;
import org.apache.calcite.util.ImmutableBitSet;

/** What work and transfers cost, in nanoseconds. It only chooses among placements that are already correct. */
interface CostModel {
    double work(Node node, Site site);

    /** Why the work would be unusually slow at the site, if it would. */
    Optional<String> drawback(Node node, Site site);

    /** Moving columns of a node's rows, which are staged at the other end unless they go straight into their target. */
    double transfer(Node node, ImmutableBitSet columns, Site from, Site to, boolean staged);

    /** Paid once by a plan that runs any work at the site. */
    double start(Site site);
}
