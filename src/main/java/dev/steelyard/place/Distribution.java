package dev.steelyard.place;

import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** How a column's values are spread: the common ones by name, and the rest by a histogram. Shares leave NULLs out. */
final class Distribution {
    static final Distribution UNKNOWN = new Distribution(Map.of(), new TreeMap<>());

    /** Databases round their shares, so those of all values may add up to a little under 1. */
    private static final double ROUNDING = 1e-4;

    private final Map<Point, Double> common;
    /** For each bound, the share of the rest that lies below it. */
    private final NavigableMap<Point, Double> histogram;

    private final double rest;

    private Distribution(Map<Point, Double> common, NavigableMap<Point, Double> histogram) {
        this.common = common;
        this.histogram = histogram;
        double left = 1 - sum(common.values());
        this.rest = left < ROUNDING ? 0 : left;
    }

    static Distribution of(Map<Point, Double> common) {
        return of(common, List.of());
    }

    /** The bounds cut the rest into equal parts. They are sorted here, since a database's collation is not the language's. */
    static Distribution of(Map<Point, Double> common, List<Point> bounds) {
        List<Point> sorted = bounds.stream().sorted().toList();
        NavigableMap<Point, Double> histogram = new TreeMap<>();
        for (int index = 0; sorted.size() > 1 && index < sorted.size(); index++) {
            histogram.put(sorted.get(index), index / (sorted.size() - 1.0));
        }
        return new Distribution(common, histogram);
    }

    static Distribution of(ColumnStatistics statistics, Kind kind) {
        double filled = 1 - Math.max(0, statistics.nullShare());
        Map<Point, Double> common = new LinkedHashMap<>();
        for (ColumnStatistics.Common value : filled > 0 ? statistics.common() : List.<ColumnStatistics.Common>of()) {
            Point.parse(value.value(), kind)
                    .ifPresent(point -> common.merge(point, value.share() / filled, Double::sum));
        }
        List<Point> bounds = new ArrayList<>();
        statistics.bounds().forEach(bound -> Point.parse(bound, kind).ifPresent(bounds::add));
        return of(common, bounds);
    }

    Map<Point, Double> common() {
        return common;
    }

    /** The share of the values that are not listed as common. */
    double rest() {
        return rest;
    }

    /** Whether the common values are all that there are. */
    boolean isComplete() {
        return rest == 0;
    }

    /** Whether enough of the values are known to judge a condition by them. */
    boolean isTelling() {
        return !histogram.isEmpty() || rest <= 0.5;
    }

    /** The distance from the least value to the greatest. */
    OptionalDouble span() {
        if (histogram.isEmpty() && !isComplete()) {
            return OptionalDouble.empty();
        }
        var positions = points().mapToDouble(Point::position).summaryStatistics();
        return OptionalDouble.of(positions.getMax() - positions.getMin());
    }

    /** The share of the values that pass a test, with the bounds as a sample of the rest. */
    double share(Predicate<Point> test, double otherwise) {
        double ofCommon = sum(commonThat(test).values());
        if (histogram.size() < 10) {
            return ofCommon + rest * (rest <= 0.5 ? ofCommon / (1 - rest) : otherwise);
        }
        // A test that no bound passes may still hold for values between them.
        return ofCommon
                + rest
                        * Math.max(0.2, (double)
                                histogram.keySet().stream().filter(test).count())
                        / histogram.size();
    }

    /** What is left of a distribution, and its share of the whole and of the rest. */
    record Part(Distribution values, double share, double shareOfRest) {}

    /**
     * The values on one side of a limit.
     *
     * @param restValues how many different values the rest has, or 0 if that is unknown
     */
    Part beyond(Point limit, boolean above, boolean inclusive, double restValues) {
        Map<Point, Double> kept =
                commonThat(value -> value.equals(limit) ? inclusive : (value.compareTo(limit) > 0) == above);
        double ofCommon = sum(kept.values());
        NavigableMap<Point, Double> bounds = new TreeMap<>();
        double ofRest;
        if (histogram.isEmpty()) {
            ofRest = ofCommon / (1 - rest);
        } else {
            double reached = below(limit);
            boolean within = limit.compareTo(histogram.firstKey()) >= 0 && limit.compareTo(histogram.lastKey()) <= 0;
            double each = within && restValues >= 1 && !common.containsKey(limit) ? 1 / restValues : 0;
            double below = reached * (1 - each) + (inclusive == above ? 0 : each);
            ofRest = above ? 1 - below : below;
            double width = above ? 1 - reached : reached;
            if (width > 0) {
                (above ? histogram.tailMap(limit, false) : histogram.headMap(limit, false))
                        .forEach((bound, share) -> bounds.put(bound, (above ? share - reached : share) / width));
                if (within) {
                    bounds.put(limit, above ? 0.0 : 1.0);
                }
            }
        }
        double share = ofCommon + rest * ofRest;
        kept.replaceAll((value, each) -> each / share);
        return new Part(share > 0 ? new Distribution(kept, bounds) : UNKNOWN, share, ofRest);
    }

    Distribution without(Set<Point> values) {
        Map<Point, Double> kept = commonThat(value -> !values.contains(value));
        double share = sum(kept.values()) + rest;
        kept.replaceAll((value, each) -> each / share);
        return new Distribution(kept, histogram);
    }

    /** With one row for each of so many values. */
    Distribution evened(double values) {
        Map<Point, Double> shares = new LinkedHashMap<>(common);
        shares.replaceAll((value, share) -> 1 / Math.max(common.size(), isComplete() ? 0 : values));
        return new Distribution(shares, histogram);
    }

    /** The results of a function. If the bounds give the same few again and again, those are taken to be all that it has. */
    Distribution map(UnaryOperator<Point> function) {
        Map<Point, Double> results = new LinkedHashMap<>();
        common.forEach((value, share) -> results.merge(function.apply(value), share, Double::sum));
        List<Point> bounds = histogram.keySet().stream().map(function).toList();
        if (!bounds.isEmpty() && new HashSet<>(bounds).size() * 2 <= bounds.size()) {
            bounds.forEach(bound -> results.merge(bound, rest / bounds.size(), Double::sum));
            return of(results);
        }
        return of(results, bounds);
    }

    private double below(Point limit) {
        Map.Entry<Point, Double> low = histogram.floorEntry(limit);
        Map.Entry<Point, Double> high = histogram.higherEntry(limit);
        if (low == null || high == null) {
            return low == null ? 0 : 1;
        }
        double way = limit.equals(low.getKey()) ? 0 : limit.between(low.getKey(), high.getKey());
        return low.getValue() + way * (high.getValue() - low.getValue());
    }

    private Stream<Point> points() {
        return Stream.concat(common.keySet().stream(), histogram.keySet().stream());
    }

    private Map<Point, Double> commonThat(Predicate<Point> test) {
        Map<Point, Double> kept = new LinkedHashMap<>(common);
        kept.keySet().removeIf(test.negate());
        return kept;
    }

    private static double sum(Collection<Double> shares) {
        double sum = 0;
        for (double share : shares) {
            sum += share;
        }
        return sum;
    }
}
