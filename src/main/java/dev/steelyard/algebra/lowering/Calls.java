package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.expression.Translator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Searches the syntax of one SELECT's expressions, without entering their subqueries. */
final class Calls {
    private static final Set<SqlKind> MEMBERSHIPS = Set.of(SqlKind.IN, SqlKind.NOT_IN, SqlKind.SOME, SqlKind.ALL);

    private Calls() {}

    static Stream<SqlNode> conjuncts(@Nullable SqlNode condition) {
        return condition instanceof SqlCall call && call.getKind() == SqlKind.AND
                ? call.getOperandList().stream().flatMap(Calls::conjuncts)
                : Stream.ofNullable(condition);
    }

    static boolean hasSubquery(SqlNode node) {
        return node.isA(SqlKind.QUERY) || parts(node).anyMatch(Calls::hasSubquery);
    }

    /** The outermost calls that a subquery answers: itself, or the EXISTS, IN, ANY or ALL that it belongs to. */
    static Stream<SqlCall> questions(SqlNode node) {
        boolean asks = node instanceof SqlCall call
                && (call.isA(SqlKind.QUERY)
                        || call.getKind() == SqlKind.EXISTS
                        || (call.isA(MEMBERSHIPS) && call.operand(1).isA(SqlKind.QUERY)));
        return asks ? Stream.of((SqlCall) node) : parts(node).flatMap(Calls::questions);
    }

    static boolean hasWindow(SqlNode node) {
        return node.getKind() == SqlKind.OVER || parts(node).anyMatch(Calls::hasWindow);
    }

    /** Those that group rows, which the one before an OVER does not. */
    static Stream<SqlCall> aggregates(SqlNode node) {
        if (node instanceof SqlCall over && over.getKind() == SqlKind.OVER) {
            return Stream.concat(arguments(over.operand(0)), Stream.of(over.<SqlNode>operand(1)))
                    .flatMap(Calls::aggregates);
        }
        return node instanceof SqlCall call && Translator.isAggregate(call)
                ? Stream.of(call)
                : parts(node).flatMap(Calls::aggregates);
    }

    private static Stream<SqlNode> arguments(SqlCall function) {
        return function.getOperator() instanceof SqlFunction
                        || function.operandCount() == 0
                        || !(function.operand(0) instanceof SqlCall inner)
                ? parts(function)
                : Stream.concat(arguments(inner), parts(function).skip(1));
    }

    private static Stream<SqlNode> parts(SqlNode node) {
        List<? extends @Nullable SqlNode> parts = node instanceof SqlNodeList list
                ? list
                : node instanceof SqlCall call && !call.isA(SqlKind.QUERY) ? call.getOperandList() : List.of();
        return parts.stream().flatMap(Stream::ofNullable);
    }
}
