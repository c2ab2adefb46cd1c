package dev.steelyard.algebra.expression;

import com.google.common.collect.Streams;
import dev.steelyard.diagnostic.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/** Translates comparisons, connectives and the other operators that give a truth value. */
record Predicates(Translator translator) {
    private static final Map<SqlKind, String> COMPARISONS = Map.of(
            SqlKind.EQUALS, "equals",
            SqlKind.NOT_EQUALS, "not_equals",
            SqlKind.LESS_THAN, "less",
            SqlKind.LESS_THAN_OR_EQUAL, "at_most",
            SqlKind.GREATER_THAN, "greater",
            SqlKind.GREATER_THAN_OR_EQUAL, "at_least",
            SqlKind.IS_DISTINCT_FROM, "is_distinct_from",
            SqlKind.IS_NOT_DISTINCT_FROM, "is_not_distinct_from");

    /** Empty if the call is none of these. */
    Optional<RexNode> of(SqlCall call) {
        return Optional.ofNullable(predicate(call));
    }

    private @Nullable RexNode predicate(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        String comparison = COMPARISONS.get(call.getKind());
        if (call.isA(Set.of(SqlKind.EQUALS, SqlKind.NOT_EQUALS))
                && operands.get(0).getKind() == SqlKind.ROW) {
            return negatedIf(call.getKind() == SqlKind.NOT_EQUALS, sameRow(call.operand(0), operands.get(1)));
        }
        if (comparison != null) {
            return Comparisons.compare(comparison, translator.values(operands));
        }
        return switch (call.getKind()) {
            case AND -> Rex.and(conditions(operands));
            case OR -> Rex.or(conditions(operands));
            case NOT -> negatedIf(true, conditions(operands).get(0));
            case IS_NULL -> Rex.test("is_null", translator.value(operands.get(0)));
            case IS_NOT_NULL -> Rex.test("is_not_null", translator.value(operands.get(0)));
            case IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE ->
                Rex.test(
                        call.getKind().name().contains("NOT") ? "is_not_true" : "is_true",
                        negatedIf(
                                call.getKind().name().endsWith("FALSE"),
                                conditions(operands).get(0)));
            case IN, NOT_IN -> in(call);
            case BETWEEN -> between((SqlBetweenOperator) call.getOperator(), translator.values(operands));
            case LIKE -> like((SqlLikeOperator) call.getOperator(), translator.values(operands));
            default -> null;
        };
    }

    private RexNode in(SqlCall call) {
        if (!(call.operand(1) instanceof SqlNodeList list)) {
            throw Translator.misplacedSubquery();
        }
        if (call.operand(0).getKind() == SqlKind.ROW) {
            return negatedIf(
                    call.getKind() == SqlKind.NOT_IN,
                    Rex.or(list.stream()
                            .map(row -> sameRow(call.operand(0), row))
                            .toList()));
        }
        List<SqlNode> operands = new ArrayList<>(list);
        operands.add(0, call.operand(0));
        return negatedIf(call.getKind() == SqlKind.NOT_IN, Comparisons.compare("in", translator.values(operands)));
    }

    private RexNode sameRow(SqlCall row, SqlNode other) {
        if (!(other instanceof SqlCall second
                && second.getKind() == SqlKind.ROW
                && second.operandCount() == row.operandCount())) {
            throw new Misuse(
                    Code.TYPE_CLASH,
                    "compares " + row.operandCount() + " values with something else",
                    "list as many on each side, as in (a, b) = (1, 2)");
        }
        return Rex.and(Streams.zip(
                        translator.values(row.getOperandList()).stream(),
                        translator.values(second.getOperandList()).stream(),
                        (left, right) -> Comparisons.compare("equals", left, right))
                .toList());
    }

    private static RexNode between(SqlBetweenOperator operator, List<RexNode> operands) {
        BiFunction<RexNode, RexNode, RexNode> within = (low, high) -> Rex.and(List.of(
                Comparisons.compare("at_least", operands.get(0), low),
                Comparisons.compare("at_most", operands.get(0), high)));
        RexNode test = within.apply(operands.get(1), operands.get(2));
        if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
            test = Rex.or(List.of(test, within.apply(operands.get(2), operands.get(1))));
        }
        return negatedIf(operator.isNegated(), test);
    }

    private static RexNode like(SqlLikeOperator operator, List<RexNode> operands) {
        Arguments given = new Arguments("like", operands);
        if (!operator.isCaseSensitive()) {
            if (operands.size() > 2) {
                throw Translator.unsupported("ILIKE with ESCAPE");
            }
            given = new Arguments(
                    "ilike", List.of(Texts.call("lower", given.text(0)), Texts.call("lower", given.text(1))));
        }
        return negatedIf(operator.isNegated(), Texts.like(given));
    }

    private List<RexNode> conditions(List<SqlNode> operands) {
        return translator.values(operands).stream().map(Comparisons::condition).toList();
    }

    private static RexNode negatedIf(boolean negated, RexNode condition) {
        return negated ? Rex.test("not", condition) : condition;
    }
}
