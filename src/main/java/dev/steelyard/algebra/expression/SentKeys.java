package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * Stands in a condition for the keys that a run fetches from one site and writes into another's query. It is spelled as a
 * parameter, which the run fills in.
 */
public final class SentKeys extends SqlFunction {
    private final int batch;

    private SentKeys(int batch, String part) {
        super(parameter(batch, part), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
        this.batch = batch;
    }

    /** Whether each value is among those of its column of the batch. If there were too many to send, every row passes. */
    public static RexNode condition(int batch, List<RexNode> values) {
        List<RexNode> tests = IntStream.range(0, values.size())
                .mapToObj(column -> Rex.test(
                        "in", values.get(column), hole(batch, String.valueOf(column), Types.of(values.get(column)))))
                .toList();
        return Rex.or(List.of(
                Rex.test("equals", hole(batch, "unsent", DataType.INTEGER), Literals.integer(1)), Rex.and(tests)));
    }

    /** The types of the values that such a condition tests, in the order of their columns. */
    public static List<DataType> testedTypes(RexNode condition) {
        return Rex.conjuncts(((RexCall) condition).getOperands().get(1)).stream()
                .map(test -> Types.of(((RexCall) test).getOperands().get(0)))
                .toList();
    }

    /** The batch that a node's filter waits for, if it does. */
    public static OptionalInt batchOf(RelNode rel) {
        return rel instanceof Filter filter ? batchOf(filter.getCondition()) : OptionalInt.empty();
    }

    public static boolean isIn(RexNode condition) {
        return batchOf(condition).isPresent();
    }

    private static OptionalInt batchOf(RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return OptionalInt.empty();
        }
        return call.getOperator() instanceof SentKeys keys
                ? OptionalInt.of(keys.batch)
                : call.getOperands().stream().findFirst().map(SentKeys::batchOf).orElse(OptionalInt.empty());
    }

    /** The part is a column's position, or {@code unsent} for the flag. */
    public static String parameter(int batch, String part) {
        return ":steelyard_keys_" + batch + "_" + part;
    }

    private static RexNode hole(int batch, String part, DataType type) {
        return Rex.builder().makeCall(Types.toCalcite(type), new SentKeys(batch, part), List.of());
    }
}
