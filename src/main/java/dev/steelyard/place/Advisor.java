package dev.steelyard.place;

import dev.steelyard.algebra.Scan;
import java.util.List;
import java.util.Optional;

/** Gathers the advice on a placement. */
final class Advisor {
    private Advisor() {}

    static List<Advice> advise(Placement placement) {
        return placement.graph().nodes().stream()
                .filter(node -> node.rel() instanceof Scan scan
                        && scan.table().filter(table -> table.rows() < 0).isPresent())
                .map(node -> new Advice(
                        node.step().id(),
                        Advice.Kind.MISSING_STATISTICS,
                        "Its table has no statistics, so it counts as 100,000 rows.",
                        Optional.empty()))
                .distinct()
                .toList();
    }
}
