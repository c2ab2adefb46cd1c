package dev.steelyard.catalog;

import java.util.List;

/**
 * What a database has sampled of a column. Values are in the text form of the column's type, with ISO dates. They are
 * users' data, so nothing may print them.
 *
 * @param distinctValues without NULL, or 0 if unknown
 * @param averageBytes of a value, or 0 if unknown
 * @param nullShare from 0 to 1, or negative if unknown
 * @param bounds ascending values that cut the rows which are neither NULL nor common into equal parts; two are the extremes
 * @param common the most frequent values, each with its share of all rows
 */
public record ColumnStatistics(
        double distinctValues, int averageBytes, double nullShare, List<String> bounds, List<Common> common) {
    public static final ColumnStatistics NONE = of(0, 0);

    public record Common(String value, double share) {
        @Override
        public String toString() {
            return "Common[share=" + share + "]";
        }
    }

    public ColumnStatistics {
        bounds = List.copyOf(bounds);
        common = List.copyOf(common);
    }

    public static ColumnStatistics of(double distinctValues, int averageBytes) {
        return new ColumnStatistics(distinctValues, averageBytes, -1, List.of(), List.of());
    }

    @Override
    public String toString() {
        return "ColumnStatistics[distinctValues=" + distinctValues + ", averageBytes=" + averageBytes + ", nullShare="
                + nullShare + ", " + bounds.size() + " bounds, " + common.size() + " common values]";
    }
}
