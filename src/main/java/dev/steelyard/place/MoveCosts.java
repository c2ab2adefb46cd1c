package dev.steelyard.place;

import dev.steelyard.algebra.Node;
import dev.steelyard.dialect.Cost;
import dev.steelyard.site.Site;
import org.apache.calcite.util.ImmutableBitSet;

/** What it takes, in nanoseconds, to bring a node's rows out of a site, into one, or into a staging table. */
record MoveCosts(Estimates estimates, Rates rates) {
    /** The two ends of a transfer work at the same time, but share this process, and often a machine. */
    private static final double OVERLAP = 0.5;
    /** Making, filling, analysing and dropping a staging table. */
    private static final int STAGING_STATEMENTS = 4;

    /** Into a staging table at another site, and reading them there. */
    double transfer(Node node, ImmutableBitSet columns, Site from, Site to) {
        return together(export(node, columns, from), intake(node, columns, to)) + reread(node, to) + staging(to);
    }

    /** Into a staging table at their own site, and reading them so many times. */
    double store(Node node, ImmutableBitSet columns, Site site, int reads) {
        return writing(node, columns, site, Cost.STORE_NS_PER_VALUE) + reads * reread(node, site) + staging(site);
    }

    double reread(Node node, Site site) {
        return estimates.of(node).rows() * rates.of(site, Cost.WORK_NS_PER_ROW);
    }

    double export(Node node, ImmutableBitSet columns, Site from) {
        return values(node, columns) * rates.of(from, Cost.EXPORT_NS_PER_VALUE)
                + estimates.of(node).bytes(columns) * rates.of(from, Cost.EXPORT_NS_PER_BYTE)
                + rates.of(from, Cost.STATEMENT_NS);
    }

    double intake(Node node, ImmutableBitSet columns, Site to) {
        return values(node, columns) * rates.of(to, Cost.STAGE_NS_PER_VALUE)
                + estimates.of(node).bytes(columns) * rates.of(to, Cost.STAGE_NS_PER_BYTE);
    }

    /** Filling a table from a query at its own site. */
    double writing(Node node, ImmutableBitSet columns, Site site, Cost perValue) {
        return values(node, columns) * rates.of(site, perValue)
                + estimates.of(node).bytes(columns) * rates.of(site, Cost.STORE_NS_PER_BYTE);
    }

    static double together(double one, double other) {
        return Math.max(one, other) + OVERLAP * Math.min(one, other);
    }

    private double staging(Site site) {
        return STAGING_STATEMENTS * rates.of(site, Cost.STATEMENT_NS);
    }

    private double values(Node node, ImmutableBitSet columns) {
        return estimates.of(node).rows() * (columns.cardinality() + Cost.VALUES_PER_ROW);
    }
}
