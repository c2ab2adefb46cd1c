package dev.steelyard.algebra.lowering;

import com.google.common.collect.ImmutableList;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Builds calls over windows. */
final class Windows {
    private Windows() {}

    /** Numbers the rows in no particular order, which is enough to tell equal rows apart. */
    static RexNode rowNumber() {
        return over(SqlStdOperatorTable.ROW_NUMBER, DataType.BIGINT, List.of(), List.of());
    }

    /** The least or the greatest value among the rows that agree on the partition. NULLs agree. */
    static RexNode extreme(String primitive, RexNode value, List<RexNode> partition) {
        DataType type = Types.of(value);
        return over(Primitives.aggregate(primitive, type), type, List.of(value), partition);
    }

    private static RexNode over(
            SqlAggFunction function, DataType type, List<RexNode> arguments, List<RexNode> partition) {
        return Rex.builder()
                .makeOver(
                        Types.toCalcite(type),
                        function,
                        arguments,
                        partition,
                        ImmutableList.of(),
                        RexWindowBounds.UNBOUNDED_PRECEDING,
                        RexWindowBounds.UNBOUNDED_FOLLOWING,
                        false,
                        true,
                        false,
                        false,
                        false);
    }
}
