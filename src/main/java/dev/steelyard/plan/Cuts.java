package dev.steelyard.plan;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Extent;
import dev.steelyard.algebra.Node;
import dev.steelyard.place.Placement;
import dev.steelyard.site.Site;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.Sort;

/** Chooses the nodes to store so that no query outgrows its dialect. A site that stores nothing is given no such query. */
final class Cuts {
    /** However few its rows, a deeper query takes longer to plan again for each reader than to store. */
    private static final int MOST_REPEATED_DEPTH = 32;

    private Cuts() {}

    static Set<Node> of(Placement placement, Predicate<Node> isStoredAnyway) {
        Set<Node> cuts = new HashSet<>();
        Map<Node, Extent> extents = new HashMap<>();
        for (Node node : placement.graph().nodes()) {
            Site site = placement.site(node);
            Function<Node, Extent> ofInput =
                    input -> placement.site(input).equals(site) && !cuts.contains(input) && !isStoredAnyway.test(input)
                            ? requireNonNull(extents.get(input))
                            : Extent.NONE;
            Extent extent = Extent.of(placement.graph(), node, ofInput);
            if (!extent.fits(site.dialect()) && placement.roles().stages(site)) {
                // A staging table would not keep the order of a preview.
                Iterator<Node> largestFirst = node.inputs().stream()
                        .filter(input -> !(input.rel() instanceof Sort) || !isLast(placement, node))
                        .filter(input -> ofInput.apply(input).depth() > 0)
                        .sorted(Comparator.comparing(
                                ofInput,
                                Comparator.comparingInt(Extent::depth)
                                        .thenComparingLong(Extent::parts)
                                        .reversed()))
                        .iterator();
                while (!extent.fits(site.dialect()) && largestFirst.hasNext()) {
                    cuts.add(largestFirst.next());
                    extent = Extent.of(placement.graph(), node, ofInput);
                }
            }
            if (extent.depth() > MOST_REPEATED_DEPTH
                    && placement.graph().isShared(node)
                    && placement.roles().stages(site)) {
                cuts.add(node);
            }
            extents.put(node, extent);
        }
        return cuts;
    }

    private static boolean isLast(Placement placement, Node node) {
        return placement.graph().effectsOn(node).stream().anyMatch(Effect.Output.class::isInstance);
    }
}
