package dev.steelyard.catalog;

import java.util.List;

/**
 * How far a table's estimates can be trusted, and how its rows are divided.
 *
 * @param staleShare the rows that have changed since the table was analysed, over those that it had then; 0 if unknown
 */
public record TableStatistics(Basis basis, double staleShare, List<Partition> partitions) {
    public static final TableStatistics NONE = new TableStatistics(Basis.OTHER, 0, List.of());

    public enum Basis {
        /** The database has sampled the rows. */
        ANALYZED,
        /** It could, and has not. Any number of rows comes from the table's size or from a counter. */
        NEVER_ANALYZED,
        /** There is nothing to analyse, as for a view, a file or a new table, or the database does not tell. */
        OTHER
    }

    public record Partition(String name, double rows) {}

    public TableStatistics {
        partitions = List.copyOf(partitions);
    }
}
