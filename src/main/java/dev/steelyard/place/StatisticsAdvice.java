package dev.steelyard.place;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableStatistics;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells of the reads whose statistics are missing or stale, and of what was assumed in their place. */
final class StatisticsAdvice {
    /** No plan turns on the statistics of a smaller table. */
    private static final double LEAST_ROWS = 1000;
    /** Well above the tenth at which databases analyse a table by themselves. */
    private static final double STALE_SHARE = 0.3;

    private StatisticsAdvice() {}

    static List<Advice> of(Placement placement) {
        List<Advice> advice = new ArrayList<>();
        for (Node node : placement.graph().nodes()) {
            if (node.rel() instanceof Scan scan
                    && !(scan.source() instanceof Source.OfEffect)
                    && !scan.source().site().equals(placement.roles().engine())) {
                of(node.step().id(), scan, placement.estimates().of(node).rows())
                        .ifPresent(advice::add);
            }
        }
        return advice;
    }

    private static Optional<Advice> of(String step, Scan scan, double planned) {
        Site site = scan.source().site();
        String subject = scan.table().map(table -> table.name().toString()).orElse("the query");
        Optional<String> sql = scan.table()
                .filter(table -> table.form() != Table.Form.INDIRECT
                        || table.statistics().basis() != TableStatistics.Basis.OTHER)
                .flatMap(table ->
                        site
                                .dialect()
                                .statements(
                                        "advise-statistics",
                                        Map.of("table", site.dialect().table(table.name())))
                                .stream()
                                .findFirst());
        Double rows = scan.statistic().getRowCount();
        if (rows == null) {
            String message =
                    site.name() + " gives no estimate for " + subject + ", so it counts as " + Advisor.count(planned)
                            + " rows" + (planned == Defaults.ROWS ? ", the default." : ", from an earlier run.");
            return Optional.of(new Advice(step, Advice.Kind.MISSING_STATISTICS, site.name(), message, sql));
        }
        TableStatistics statistics = scan.table().map(Table::statistics).orElse(TableStatistics.NONE);
        if (statistics.basis() == TableStatistics.Basis.NEVER_ANALYZED && rows >= LEAST_ROWS) {
            String message = subject + " has never been analysed. It counts as about " + Advisor.count(planned)
                    + " rows, of which an equality keeps a tenth and a range a third, unless an index tells better.";
            return Optional.of(new Advice(step, Advice.Kind.MISSING_STATISTICS, site.name(), message, sql));
        }
        if (statistics.staleShare() > STALE_SHARE && rows >= LEAST_ROWS) {
            String message = "The statistics of " + subject + " are stale: "
                    + (statistics.staleShare() >= 1
                            ? "most"
                            : "about " + Math.round(100 * statistics.staleShare()) + "%")
                    + " of its rows have changed since it was analysed.";
            return Optional.of(new Advice(step, Advice.Kind.STALE_STATISTICS, site.name(), message, sql));
        }
        return Optional.empty();
    }
}
