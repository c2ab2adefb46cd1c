package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** Names the operators of lowered expressions as dialect files do. Calcite's own are used where its tools know them. */
public final class Primitives {
    private static final Map<String, SqlOperator> STANDARD = Map.ofEntries(
            Map.entry("equals", SqlStdOperatorTable.EQUALS),
            Map.entry("not_equals", SqlStdOperatorTable.NOT_EQUALS),
            Map.entry("less", SqlStdOperatorTable.LESS_THAN),
            Map.entry("at_most", SqlStdOperatorTable.LESS_THAN_OR_EQUAL),
            Map.entry("greater", SqlStdOperatorTable.GREATER_THAN),
            Map.entry("at_least", SqlStdOperatorTable.GREATER_THAN_OR_EQUAL),
            Map.entry("is_distinct_from", SqlStdOperatorTable.IS_DISTINCT_FROM),
            Map.entry("is_not_distinct_from", SqlStdOperatorTable.IS_NOT_DISTINCT_FROM),
            Map.entry("and", SqlStdOperatorTable.AND),
            Map.entry("or", SqlStdOperatorTable.OR),
            Map.entry("not", SqlStdOperatorTable.NOT),
            Map.entry("case", SqlStdOperatorTable.CASE),
            Map.entry("is_null", SqlStdOperatorTable.IS_NULL),
            Map.entry("is_not_null", SqlStdOperatorTable.IS_NOT_NULL),
            Map.entry("is_true", SqlStdOperatorTable.IS_TRUE),
            Map.entry("is_not_true", SqlStdOperatorTable.IS_NOT_TRUE),
            Map.entry("coalesce", SqlStdOperatorTable.COALESCE),
            Map.entry("add", SqlStdOperatorTable.PLUS),
            Map.entry("subtract", SqlStdOperatorTable.MINUS),
            Map.entry("multiply", SqlStdOperatorTable.MULTIPLY),
            Map.entry("divide", SqlStdOperatorTable.DIVIDE),
            Map.entry("cast", SqlStdOperatorTable.CAST),
            Map.entry("row_number", SqlStdOperatorTable.ROW_NUMBER));
    private static final Map<SqlOperator, String> NAMES =
            STANDARD.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

    private static final Set<String> EQUALITIES = Set.of(
            "equals", "not_equals", "is_distinct_from", "is_not_distinct_from", "in", "count_distinct", "sum_distinct");
    private static final Set<String> ORDERINGS = Set.of(
            "less",
            "at_most",
            "greater",
            "at_least",
            "string_agg",
            "string_agg_distinct",
            "first",
            "percentile",
            "percentile_below",
            "percentile_above");

    public static final String EQUALITY_KEY = "equality_key";
    public static final String ORDER_KEY = "order_key";

    private Primitives() {}

    static SqlOperator operator(String name) {
        SqlOperator standard = STANDARD.get(name);
        return standard != null
                ? standard
                : new SqlFunction(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    }

    public static SqlAggFunction aggregate(String name, DataType result) {
        return SqlBasicAggFunction.create(
                name, SqlKind.OTHER_FUNCTION, ReturnTypes.explicit(Types.toCalcite(result)), OperandTypes.VARIADIC);
    }

    public static String name(SqlOperator operator) {
        return operator instanceof SqlAggFunction
                ? NAMES.getOrDefault(
                        operator, OrderedAggregate.named(operator.getName()).primitive())
                : NAMES.getOrDefault(operator, operator.getName());
    }

    /** AND, OR and CASE, which every database has. */
    public static boolean isSyntax(RexCall call) {
        return call.isA(SqlKind.AND) || call.isA(SqlKind.OR) || call.isA(SqlKind.CASE);
    }

    /** The key through which a primitive sees its arguments, if it compares them. */
    public static Optional<String> keyOf(String name) {
        if (EQUALITIES.contains(name)) {
            return Optional.of(EQUALITY_KEY);
        }
        return ORDERINGS.contains(name) ? Optional.of(ORDER_KEY) : Optional.empty();
    }
}
