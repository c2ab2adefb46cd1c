package dev.steelyard.place;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of the values of a column or an expression.
 *
 * @param domain how many values a row might hold, or 0 if unknown. A filter on another column does not change it: it thins
 *     the rows out, but leaves their keys as spread as before
 * @param distinct how many of those are present
 * @param nullShare negative if unknown
 * @param origin the read whose rows decide the value, if it is just one
 * @param values read only when needed, since most columns are never compared
 */
record Profile(
        double domain,
        double distinct,
        double nullShare,
        double bytes,
        @Nullable Origin origin,
        Supplier<Distribution> values) {
    /** One read. Two are the same only if they are one object. */
    static final class Origin {
        final double rows;

        Origin(double rows) {
            this.rows = rows;
        }
    }

    /** Longer lists of values cost more to carry through a graph than they tell. */
    private static final int MOST_LISTED = 300;

    static Profile unknown(double bytes) {
        return new Profile(0, 0, -1, bytes, null, () -> Distribution.UNKNOWN);
    }

    /** Exactly these values, where an empty one stands for NULL. */
    static Profile listing(List<Optional<Point>> cells, double bytes) {
        List<Point> points = cells.stream().flatMap(Optional::stream).toList();
        Map<Point, Double> shares = new LinkedHashMap<>();
        points.forEach(point -> shares.merge(point, 1.0 / points.size(), Double::sum));
        Distribution values = Distribution.of(shares);
        double count = Math.max(1, shares.size());
        return new Profile(count, count, 1 - points.size() / Math.max(1.0, cells.size()), bytes, null, () -> values);
    }

    /** The values of several profiles, each with its share of the rows. Unless they are listed, they overlap as far as they can. */
    static Profile mixture(List<Profile> parts, List<Double> shares) {
        double bytes = 0;
        double nulls = 0;
        for (int index = 0; index < parts.size(); index++) {
            bytes += shares.get(index) * parts.get(index).bytes;
            nulls += shares.get(index) * Math.max(0, parts.get(index).nullShare);
        }
        Map<Point, Double> common = new LinkedHashMap<>();
        List<Profile> unlisted = new ArrayList<>();
        for (int index = 0; index < parts.size(); index++) {
            Profile part = parts.get(index);
            double weight = nulls < 1 ? shares.get(index) * part.filled() / (1 - nulls) : 0;
            if (part.isKnown()
                    && part.domain <= MOST_LISTED
                    && common.size() <= MOST_LISTED
                    && part.values.get().isComplete()) {
                part.values.get().common().forEach((value, share) -> common.merge(value, share * weight, Double::sum));
            } else if (part.filled() > 0) {
                unlisted.add(part);
            }
        }
        double domain = Math.max(1, common.size());
        double distinct = domain;
        boolean known = true;
        for (Profile part : unlisted) {
            known &= part.isKnown();
            domain = Math.max(domain, part.domain);
            distinct = Math.max(distinct, part.distinct);
        }
        boolean nullsKnown = nulls > 0 || parts.stream().allMatch(part -> part.nullShare >= 0);
        Distribution listed = Distribution.of(common);
        boolean alike = common.isEmpty()
                && !unlisted.isEmpty()
                && unlisted.stream().allMatch(part -> part.values.equals(unlisted.get(0).values));
        return new Profile(
                known ? domain : 0,
                known ? distinct : 0,
                nullsKnown ? nulls : -1,
                bytes,
                null,
                alike ? unlisted.get(0).values : () -> listed);
    }

    boolean isKnown() {
        return domain > 0;
    }

    /** The share of rows that are not NULL. */
    double filled() {
        return 1 - Math.max(0, nullShare);
    }

    /** Whether nearly every row of its read has a value of its own. */
    boolean tellsRowsApart() {
        return origin != null && domain >= 0.95 * origin.rows;
    }

    /** The one value, if there is just one. */
    Optional<Point> constant() {
        return domain == 1 && values.get().isComplete()
                ? values.get().common().keySet().stream().findFirst()
                : Optional.empty();
    }

    /** The share of the filled rows that hold a value. */
    double share(Point value) {
        Distribution spread = values.get();
        Double listed = spread.common().get(value);
        return listed != null ? listed : spread.rest() * (isKnown() ? 1 / restValues() : Defaults.EQUALITY_SHARE);
    }

    double restValues() {
        return Math.max(1, domain - values.get().common().size());
    }

    /** After a share of these rows was picked with no regard to this column. */
    Profile thinned(double rows, double share) {
        if (!isKnown() || share >= 1 || distinct <= 1) {
            return this;
        }
        double present = Math.min(distinct, rows);
        return withCounts(domain, Math.max(1, present * (1 - Math.pow(1 - share, rows / present))));
    }

    Profile withCounts(double possible, double present) {
        return new Profile(possible, Math.min(possible, present), nullShare, bytes, origin, values);
    }

    /** Fewer possible values, of which the same share is present. */
    Profile narrowed(double possible, Distribution spread) {
        double count = Math.max(1, possible);
        return isKnown()
                ? new Profile(
                        Math.min(domain, count),
                        Math.max(1, distinct * Math.min(1, count / domain)),
                        0,
                        bytes,
                        origin,
                        () -> spread)
                : withNulls(0).withValues(spread);
    }

    Profile withValues(Distribution spread) {
        return new Profile(domain, distinct, nullShare, bytes, origin, () -> spread);
    }

    Profile withNulls(double share) {
        return new Profile(domain, distinct, share, bytes, origin, values);
    }

    Profile withBytes(double size) {
        return new Profile(domain, distinct, nullShare, size, origin, values);
    }

    Profile from(@Nullable Origin read) {
        return new Profile(domain, distinct, nullShare, bytes, read, values);
    }
}
