package dev.steelyard.place;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A guess at a node's rows. */
public final class Estimate {
    private final double rows;
    private final List<Profile> columns;
    private final List<ImmutableBitSet> keys;

    /** Never under one row, or all that follows would look free. A long chain of joins must not reach infinity either. */
    Estimate(double rows, List<Profile> columns, List<ImmutableBitSet> keys) {
        this.rows = rows > 1 ? Math.min(1e30, rows) : 1;
        this.columns = columns;
        this.keys = keys;
    }

    public double rows() {
        return rows;
    }

    /** The size of these columns in all rows. */
    public double bytes(ImmutableBitSet wanted) {
        double width = 0;
        for (int column : wanted) {
            width += columns.get(column).bytes();
        }
        return rows * Math.max(1, width);
    }

    List<Profile> columns() {
        return columns;
    }

    /** Sets of columns that tell the rows apart. */
    List<ImmutableBitSet> keys() {
        return keys;
    }

    boolean isUnique(ImmutableBitSet among) {
        return keys.stream().anyMatch(among::contains);
    }

    Estimate withRows(double other) {
        return other == rows ? this : new Estimate(other, columns, keys);
    }

    /** After a share of the rows was picked with no regard to any column. */
    Estimate thinned(double share) {
        return thinned(share, List.of());
    }

    /** Picked by these values. If they come from one read, its rows go as a whole, however often a join has repeated them. */
    Estimate thinned(double share, List<Profile> by) {
        Profile.Origin read = by.isEmpty() ? null : by.get(0).origin();
        double whole = read != null && by.stream().allMatch(value -> read.equals(value.origin()))
                ? Math.min(rows, read.rows)
                : rows;
        return new Estimate(
                rows * share,
                columns.stream()
                        .map(column -> column.thinned(Objects.equals(read, column.origin()) ? whole : rows, share))
                        .toList(),
                keys);
    }

    /** The number of different values of an expression, if statistics tell. */
    OptionalDouble distinct(RexNode expression) {
        Profile profile = new Expressions(this).of(expression);
        return profile.isKnown()
                ? OptionalDouble.of(Math.max(1, Math.min(rows, profile.distinct())))
                : OptionalDouble.empty();
    }
}
