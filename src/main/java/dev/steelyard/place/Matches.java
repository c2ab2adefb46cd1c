package dev.steelyard.place;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Estimates a join. The side with fewer key values is taken to have no value that the other lacks, and values that are common
 * on both sides are paired one by one.
 */
final class Matches {
    /** That every row has a partner is too good to plan by. */
    private static final double LEAST_UNMATCHED = 0.02;

    private final JoinRelType type;
    private final Estimate left;
    private final Estimate right;
    private final Equalities keys;
    private final List<Profile> leftKeys;
    private final List<Profile> rightKeys;
    private final double pairs;
    private final double leftMatched;
    private final double rightMatched;

    Matches(Join join, Estimate left, Estimate right) {
        this.type = join.getJoinType();
        this.left = left;
        this.right = right;
        this.keys = Equalities.of(
                Rex.and(Rex.conjuncts(join.getCondition()).stream()
                        .map(Matches::asEquality)
                        .toList()),
                left.columns().size());
        this.leftKeys = keys.left().stream().map(new Expressions(left)::of).toList();
        this.rightKeys = keys.right().stream().map(new Expressions(right)::of).toList();
        double others = keys.rest().isEmpty()
                ? 1
                : Conditions.share(
                        Rex.and(keys.rest()),
                        new Estimate(left.rows() * right.rows(), concat(left.columns(), right.columns()), List.of()));
        double equal = left.rows() * right.rows() * shareOfPairs();
        equal = Math.min(equal, right.isUnique(keys.columns(1)) ? left.rows() : equal);
        equal = Math.min(equal, left.isUnique(keys.columns(0)) ? right.rows() : equal);
        this.pairs = equal * others;
        this.leftMatched = matched(left, leftKeys, right, rightKeys, keys.columns(1), equal, others);
        this.rightMatched = matched(right, rightKeys, left, leftKeys, keys.columns(0), equal, others);
    }

    double rows() {
        return switch (type) {
            case SEMI -> left.rows() * leftMatched;
            case ANTI -> left.rows() * Math.max(LEAST_UNMATCHED, 1 - leftMatched);
            default -> pairs + unmatchedLeft() + unmatchedRight();
        };
    }

    Estimate estimate(double rows) {
        if (type == JoinRelType.ANTI) {
            return left.thinned(rows / left.rows()).withRows(rows);
        }
        List<Profile> columns = side(
                left, keys.left(), rightKeys, type.generatesNullsOnRight() ? 1 : leftMatched, unmatchedRight() / rows);
        if (type == JoinRelType.SEMI) {
            return new Estimate(rows, columns, left.keys());
        }
        List<ImmutableBitSet> unique = new ArrayList<>(right.isUnique(keys.columns(1)) ? left.keys() : List.of());
        if (left.isUnique(keys.columns(0)) && unique.size() < 4) {
            right.keys().forEach(key -> unique.add(key.shift(columns.size())));
        }
        return new Estimate(
                rows,
                concat(
                        columns,
                        side(
                                right,
                                keys.right(),
                                leftKeys,
                                type.generatesNullsOnLeft() ? 1 : rightMatched,
                                unmatchedLeft() / rows)),
                unique);
    }

    private double unmatchedLeft() {
        return type.generatesNullsOnRight() ? left.rows() * (1 - leftMatched) : 0;
    }

    private double unmatchedRight() {
        return type.generatesNullsOnLeft() ? right.rows() * (1 - rightMatched) : 0;
    }

    /** The columns of a side, of whose rows a share is kept, with NULLs in a share of the join's rows. */
    private List<Profile> side(Estimate side, List<RexNode> own, List<Profile> partners, double kept, double padded) {
        List<Profile> columns = new ArrayList<>(
                side.thinned(kept, own.stream().map(new Expressions(side)::of).toList())
                        .columns());
        for (int key = 0; key < own.size() && !type.isOuterJoin(); key++) {
            if (own.get(key) instanceof RexInputRef column) {
                Profile before = side.columns().get(column.getIndex());
                Profile partner = partners.get(key);
                Profile after = before.withNulls(0);
                if (partner.isKnown() && (!before.isKnown() || partner.domain() < before.domain())) {
                    after = after.withCounts(partner.domain(), partner.distinct());
                    after = before.values()
                                    .get()
                                    .common()
                                    .keySet()
                                    .equals(partner.values().get().common().keySet())
                            ? after
                            : after.withValues(Distribution.UNKNOWN);
                }
                if (before.isKnown() && partner.isKnown()) {
                    double shared =
                            before.distinct() * partner.distinct() / Math.max(before.domain(), partner.domain());
                    after = after.withCounts(after.domain(), Math.max(1, shared));
                }
                columns.set(column.getIndex(), after);
            }
        }
        if (padded > 0) {
            columns.replaceAll(column -> column.withNulls(1 - column.filled() * Math.max(0, 1 - padded)));
        }
        return columns;
    }

    private double shareOfPairs() {
        double filled = filled(leftKeys) * filled(rightKeys);
        if (leftKeys.size() != 1
                || !leftKeys.get(0).isKnown()
                || !rightKeys.get(0).isKnown()) {
            return filled / combinations();
        }
        Distribution one = leftKeys.get(0).values().get();
        Distribution other = rightKeys.get(0).values().get();
        double both = 0;
        double restOfOne = 1;
        double restOfOther = 1;
        int paired = 0;
        for (Map.Entry<Point, Double> value : one.common().entrySet()) {
            Double partner = other.common().get(value.getKey());
            if (partner != null) {
                both += value.getValue() * partner;
                restOfOther -= partner;
                paired++;
            }
            // A value that a complete list lacks has no partner.
            restOfOne -= partner != null || other.isComplete() ? value.getValue() : 0;
        }
        double unpaired = other.isComplete()
                ? Math.max(0, leftKeys.get(0).domain() - one.common().size())
                : leftKeys.get(0).domain() - paired;
        double otherUnpaired = rightKeys.get(0).domain() - paired;
        if (one.isComplete()) {
            restOfOther = other.rest();
            otherUnpaired = rightKeys.get(0).domain() - other.common().size();
        }
        return filled
                * (both
                        + Math.max(0, restOfOne)
                                * Math.max(0, restOfOther)
                                / Math.max(1, Math.max(unpaired, otherUnpaired)));
    }

    /** How many values the keys can take together. */
    private double combinations() {
        // Without statistics, the smaller side is taken to hold the key that the larger one refers to.
        double leftRows = readRows(left, leftKeys);
        double rightRows = readRows(right, rightKeys);
        double guess = Math.min(leftRows, rightRows);
        double[] domains = new double[leftKeys.size()];
        for (int key = 0; key < domains.length; key++) {
            domains[key] = Math.max(domain(leftKeys.get(key), guess), domain(rightKeys.get(key), guess));
        }
        double all = Arrays.stream(domains).reduce(1, (a, b) -> a * b);
        if (domains.length < 2) {
            return all;
        }
        boolean known = Stream.concat(leftKeys.stream(), rightKeys.stream()).allMatch(Profile::isKnown);
        double least = Math.min(
                byUniqueKey(left, keys.left(), leftKeys, domains),
                byUniqueKey(right, keys.right(), rightKeys, domains));
        double most = least < Double.POSITIVE_INFINITY ? least : known ? Math.max(leftRows, rightRows) : guess;
        return Math.max(Arrays.stream(domains).max().orElse(1), Math.min(all, most));
    }

    /** The columns of a composite key have as many combinations as their table has rows, not the product of their values. */
    private static double byUniqueKey(Estimate side, List<RexNode> own, List<Profile> profiles, double[] domains) {
        List<Integer> columns = own.stream()
                .map(key -> key instanceof RexInputRef column ? column.getIndex() : -1)
                .toList();
        for (ImmutableBitSet key : side.keys()) {
            if (!key.isEmpty() && columns.containsAll(key.asList())) {
                double count = readRows(
                        side, key.asList().stream().map(side.columns()::get).toList());
                for (int other = 0; other < columns.size(); other++) {
                    boolean further = !key.asList().contains(columns.get(other))
                            && profiles.get(other).isKnown();
                    count *= further ? domains[other] : 1;
                }
                return count;
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    /** The share of a side's rows that have a partner. */
    private double matched(
            Estimate side,
            List<Profile> own,
            Estimate other,
            List<Profile> partners,
            ImmutableBitSet columns,
            double equal,
            double passing) {
        double present = other.isUnique(columns) || !partners.stream().allMatch(Profile::isKnown)
                ? other.rows()
                : Groups.count(partners, other.rows());
        double each = Math.max(1, other.rows() / present);
        double withKey = Math.min(filled(own), equal / each / side.rows());
        return withKey * (1 - Math.pow(1 - passing, each));
    }

    private static double domain(Profile key, double guess) {
        return key.isKnown() ? key.domain() : guess;
    }

    /** The rows of a side before its filters. */
    private static double readRows(Estimate side, List<Profile> keys) {
        double rows = 0;
        for (Profile key : keys) {
            rows = Math.max(rows, key.origin() == null ? side.rows() : key.origin().rows);
        }
        return Math.max(1, rows);
    }

    private static double filled(List<Profile> keys) {
        return keys.stream().mapToDouble(Profile::filled).min().orElse(1);
    }

    private static RexNode asEquality(RexNode condition) {
        return condition.isA(SqlKind.IS_NOT_DISTINCT_FROM)
                ? Rex.call("equals", DataType.BOOLEAN, ((RexCall) condition).getOperands())
                : condition;
    }

    private static List<Profile> concat(List<Profile> first, List<Profile> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
