package dev.steelyard.place;

import java.util.List;
import java.util.OptionalDouble;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A guess at a node's rows.
 *
 * @param distinct for each column, or 0 where nothing is known
 * @param bytes the average size of each column's values
 */
public record Estimate(double rows, List<Double> distinct, List<Double> bytes) {
    /** Never under one row, or all that follows would look free. */
    public Estimate {
        rows = Math.max(1, rows);
    }

    public double bytes(ImmutableBitSet columns) {
        return rows
                * Math.max(1, columns.asList().stream().mapToDouble(bytes::get).sum());
    }

    Estimate withRows(double fewer) {
        return new Estimate(fewer, distinct, bytes);
    }

    /** The number of different values of an expression, if it is a column with statistics. */
    OptionalDouble distinct(RexNode expression) {
        return expression instanceof RexInputRef column && distinct.get(column.getIndex()) > 0
                ? OptionalDouble.of(Math.max(1, Math.min(rows, distinct.get(column.getIndex()))))
                : OptionalDouble.empty();
    }
}
