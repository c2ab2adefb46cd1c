package dev.steelyard.connector.postgresql;

import com.google.common.collect.Iterables;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one sample of a column out of those of a table's partitions. */
final class PartitionSamples {
    private static final int BUCKETS = 100;
    /** Above this share of the rows, as ANALYZE has it, the number of different values grows with the table. */
    private static final double GROWING = 0.1;

    record Sample(ColumnStatistics column, double rows) {}

    private record Weighted(String value, double share) {}

    private PartitionSamples() {}

    /** @param rows of the whole table, of whose partitions the samples may cover only some */
    static ColumnStatistics merge(List<Sample> samples, Kind kind, double rows) {
        // ISO dates sort as text does.
        Comparator<String> order =
                kind.isNumber() ? Comparator.comparingDouble(Double::parseDouble) : Comparator.naturalOrder();
        double sampled = samples.stream().mapToDouble(Sample::rows).sum();
        double nulls = 0;
        double bytes = 0;
        Map<String, Double> common = new LinkedHashMap<>();
        List<Weighted> rest = new ArrayList<>();
        for (Sample sample : samples) {
            ColumnStatistics column = sample.column();
            double weight = sample.rows() / sampled;
            nulls += weight * column.nullShare();
            bytes += weight * column.averageBytes();
            column.common().forEach(value -> common.merge(value.value(), weight * value.share(), Double::sum));
            double others = 1
                    - column.nullShare()
                    - column.common().stream()
                            .mapToDouble(ColumnStatistics.Common::share)
                            .sum();
            column.bounds()
                    .forEach(bound -> rest.add(new Weighted(
                            bound,
                            weight * Math.max(0, others) / column.bounds().size())));
        }
        List<Weighted> ranked = common.entrySet().stream()
                .map(value -> new Weighted(value.getKey(), value.getValue()))
                .sorted(Comparator.comparingDouble(Weighted::share).reversed())
                .toList();
        boolean disjoint = areDisjoint(samples, order);
        // The values of partitions that were left out would seem not to exist.
        int listed = disjoint && sampled < 0.9 * rows ? 0 : Math.min(BUCKETS, ranked.size());
        rest.addAll(ranked.subList(listed, ranked.size()));
        rest.sort(Comparator.comparing(Weighted::value, order));
        double sum = samples.stream()
                .mapToDouble(sample -> sample.column().distinctValues())
                .sum();
        double most = samples.stream()
                .mapToDouble(sample -> sample.column().distinctValues())
                .max()
                .orElse(0);
        return new ColumnStatistics(
                Math.rint(
                        disjoint || sum > GROWING * sampled
                                ? sum * Math.max(1, rows / sampled)
                                : Math.max(most, common.size())),
                (int) Math.round(bytes),
                nulls,
                bounds(rest),
                ranked.stream()
                        .limit(listed)
                        .map(value -> new ColumnStatistics.Common(value.value(), value.share()))
                        .toList());
    }

    /** The bounds of at most so many buckets. */
    static List<String> thinned(List<String> bounds, int buckets) {
        return bounds.size() <= buckets + 1
                ? bounds
                : IntStream.rangeClosed(0, buckets)
                        .mapToObj(index -> bounds.get(index * (bounds.size() - 1) / buckets))
                        .toList();
    }

    private static List<String> bounds(List<Weighted> sorted) {
        double bucket = sorted.stream().mapToDouble(Weighted::share).sum() / BUCKETS;
        List<String> bounds = new ArrayList<>();
        double reached = 0;
        for (Weighted value : sorted) {
            reached += value.share();
            while (bounds.size() < BUCKETS && bounds.size() * bucket < reached) {
                bounds.add(value.value());
            }
        }
        if (!bounds.isEmpty()) {
            bounds.add(sorted.get(sorted.size() - 1).value());
        }
        return bounds;
    }

    /** Whether no two partitions' ranges of values overlap, as those of the partition key do not. */
    private static boolean areDisjoint(List<Sample> samples, Comparator<String> order) {
        List<List<String>> ranges = samples.stream()
                .map(sample -> Stream.concat(
                                sample.column().bounds().stream(),
                                sample.column().common().stream().map(ColumnStatistics.Common::value))
                        .sorted(order)
                        .toList())
                .filter(values -> !values.isEmpty())
                .sorted(Comparator.comparing(values -> values.get(0), order))
                .toList();
        return ranges.size() > 1
                && IntStream.range(1, ranges.size())
                        .allMatch(index -> order.compare(
                                        Iterables.getLast(ranges.get(index - 1)),
                                        ranges.get(index).get(0))
                                < 0);
    }
}
