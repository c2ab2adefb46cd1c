package dev.steelyard.algebra.lowering;

import com.google.common.collect.ImmutableList;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** The rows that a window function sees. */
record Window(
        List<RexNode> partition,
        List<RexFieldCollation> order,
        boolean rows,
        RexWindowBound start,
        RexWindowBound end) {
    /** The prefix of an aggregate's name over a window, where a dialect may spell it differently or not at all. */
    private static final String AGGREGATE = "window_";

    static Window whole(List<RexNode> partition) {
        return new Window(
                partition, List.of(), false, RexWindowBounds.UNBOUNDED_PRECEDING, RexWindowBounds.UNBOUNDED_FOLLOWING);
    }

    /** With SQL's default frame, which ends after the rows that tie with the current one. */
    static Window ordered(List<RexNode> partition, List<RexFieldCollation> order) {
        return new Window(partition, order, false, RexWindowBounds.UNBOUNDED_PRECEDING, RexWindowBounds.CURRENT_ROW);
    }

    static Window ordered(Node input, ImmutableBitSet partition, List<RelFieldCollation> order) {
        return ordered(
                partition.asList().stream().map(input::column).toList(),
                order.stream()
                        .map(key -> key(
                                input.column(key.getFieldIndex()),
                                key.direction.isDescending(),
                                key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                        .toList());
    }

    static RexFieldCollation key(RexNode value, boolean descending, boolean nullsFirst) {
        SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
        return new RexFieldCollation(value, descending ? Set.of(SqlKind.DESCENDING, nulls) : Set.of(nulls));
    }

    Window by(List<RexFieldCollation> other) {
        return new Window(partition, other, rows, start, end);
    }

    Window framed(boolean countsRows, RexWindowBound from, RexWindowBound to) {
        return new Window(partition, order, countsRows, from, to);
    }

    boolean isWhole() {
        return start.isUnbounded() && end.isUnbounded();
    }

    boolean hasOffset() {
        return start.getOffset() != null || end.getOffset() != null;
    }

    /** With no order, this still tells equal rows apart. */
    RexNode rowNumber() {
        return over(SqlStdOperatorTable.ROW_NUMBER, DataType.BIGINT, List.of());
    }

    RexNode aggregate(String primitive, DataType type, List<RexNode> arguments) {
        return call(AGGREGATE + primitive, type, arguments);
    }

    RexNode call(String primitive, DataType type, List<RexNode> arguments) {
        return over(Primitives.aggregate(primitive, type), type, arguments);
    }

    private RexNode over(SqlAggFunction function, DataType type, List<RexNode> arguments) {
        return Rex.builder()
                .makeOver(
                        Types.toCalcite(type),
                        function,
                        arguments,
                        partition,
                        ImmutableList.copyOf(order),
                        start,
                        end,
                        rows,
                        true,
                        false,
                        false,
                        false);
    }
}
