package dev.steelyard.place;

import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.metadata.RelMdUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates how many different combinations some columns have, and what an aggregate makes of them. */
final class Groups {
    private Groups() {}

    static double count(Estimate input, ImmutableBitSet columns) {
        return input.isUnique(columns)
                ? input.rows()
                : count(columns.asList().stream().map(input.columns()::get).toList(), input.rows());
    }

    /** Columns of one read cannot have more combinations than it has rows, and its key decides all its other columns. */
    static double count(List<Profile> keys, double rows) {
        Map<Object, List<Profile>> byRead = new LinkedHashMap<>();
        for (Profile key : keys) {
            byRead.computeIfAbsent(key.origin() != null ? key.origin() : new Object(), read -> new ArrayList<>())
                    .add(key);
        }
        double combinations = 1;
        double largest = 1;
        for (List<Profile> alike : byRead.values()) {
            double product = 1;
            double byKey = Double.POSITIVE_INFINITY;
            for (Profile key : alike) {
                double values = key.isKnown()
                        ? key.distinct() + (key.nullShare() > 0 && key.nullShare() < 1 ? 1 : 0)
                        : Math.max(1, Math.min(Defaults.GROUPS, rows * Defaults.EQUALITY_SHARE));
                product *= values;
                byKey = key.tellsRowsApart() ? Math.min(byKey, values) : byKey;
            }
            Profile.Origin read = alike.get(0).origin();
            double own = Math.min(Math.min(product, byKey), read == null ? product : Math.max(1, read.rows));
            combinations = Math.min(1e30, combinations * own);
            largest = Math.max(largest, own);
        }
        double drawn = combinations > largest
                ? Objects.requireNonNullElse(RelMdUtil.numDistinctVals(combinations, rows), rows)
                : largest;
        return Math.max(1, Math.min(rows, Math.max(largest, drawn)));
    }

    static Estimate of(Aggregate aggregate, Estimate input, double rows) {
        List<Profile> columns = new ArrayList<>();
        for (int key : aggregate.getGroupSet()) {
            Profile profile = input.columns().get(key);
            // Each value now has one row, however common it was.
            columns.add(
                    aggregate.getGroupCount() > 1 || !profile.isKnown()
                            ? profile
                            : profile.withValues(profile.values().get().evened(profile.domain()))
                                    .withNulls(profile.nullShare() > 0 ? 1 / rows : profile.nullShare()));
        }
        for (AggregateCall call : aggregate.getAggCallList()) {
            DataType type = Types.of(call.getType());
            String name = Primitives.name(call.getAggregation());
            Profile result = Profile.unknown(Defaults.bytes(type));
            Profile argument = call.getArgList().isEmpty()
                    ? result
                    : input.columns().get(call.getArgList().get(0));
            if (Set.of("min", "max", "first").contains(name)) {
                result = result.withBytes(argument.bytes())
                        .withCounts(argument.domain(), Math.min(rows, argument.distinct()));
            } else if (name.startsWith("string_agg")) {
                result = result.withBytes((argument.bytes() + 1) * Math.max(1, input.rows() / rows));
            }
            columns.add(rows <= 1 ? result.withCounts(1, 1) : result);
        }
        return new Estimate(rows, columns, List.of(ImmutableBitSet.range(aggregate.getGroupCount())));
    }
}
