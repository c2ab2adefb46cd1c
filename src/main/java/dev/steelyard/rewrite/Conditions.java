package dev.steelyard.rewrite;

import dev.steelyard.algebra.Legality;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.Kind;
import dev.steelyard.site.Site;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** What the form of a condition proves. */
final class Conditions {
    private static final Set<String> COMPARISONS =
            Set.of("equals", "not_equals", "less", "at_most", "greater", "at_least");

    /** With the comparisons, the calls that are known to give NULL if any argument is NULL. */
    private static final Set<String> STRICT = Set.of(
            "not",
            "cast",
            "add",
            "subtract",
            "multiply",
            "divide",
            "negate",
            "abs",
            "upper",
            "lower",
            "length",
            "like",
            "like_plain",
            "starts_with",
            "ends_with");

    /** Those whose equal values can be told apart, as 1.5 and 1.50, or 0.0 and -0.0, can by their text. */
    private static final Set<Kind> LOOSELY_EQUAL =
            EnumSet.of(Kind.NUMERIC, Kind.REAL, Kind.DOUBLE, Kind.ARRAY, Kind.OTHER);

    private Conditions() {}

    /** Whether the condition cannot be true of a row that has NULL in all these columns. */
    static boolean rejectsNulls(RexNode condition, ImmutableBitSet columns) {
        if (!(condition instanceof RexCall call)) {
            return isNull(condition, columns);
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND, IS_TRUE -> operands.stream().anyMatch(operand -> rejectsNulls(operand, columns));
            case OR -> operands.stream().allMatch(operand -> rejectsNulls(operand, columns));
            case IS_NOT_NULL -> isNull(operands.get(0), columns);
            default -> isNull(call, columns);
        };
    }

    /** Whether the condition only compares columns with constants. */
    static boolean isComparison(RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return false;
        }
        String name = Primitives.name(call.getOperator());
        return Set.of("and", "or", "not").contains(name)
                ? call.getOperands().stream().allMatch(Conditions::isComparison)
                : (COMPARISONS.contains(name) || name.equals("in"))
                        && call.getOperands().stream()
                                .allMatch(operand -> operand instanceof RexInputRef || Rex.isConstant(operand));
    }

    /** Whether a condition over the node gives one answer for all the rows that are equal in the columns that it reads. */
    static boolean treatsEqualsAlike(RexNode condition, Node node) {
        return isComparison(condition)
                || RelOptUtil.InputFinder.bits(condition).asList().stream()
                        .noneMatch(column ->
                                LOOSELY_EQUAL.contains(node.type(column).kind()));
    }

    /** Those of the sites that cannot run the expression, or might refuse one of its texts. */
    static Set<Site> refusing(Set<Site> sites, RexNode expression) {
        return sites.stream()
                .filter(site -> new Legality(site.dialect()).refusal(expression).isPresent()
                        || Rex.has(
                                expression,
                                part -> !Literals.textValue(part)
                                        .map(site.dialect()::surelyHolds)
                                        .orElse(true)))
                .collect(Collectors.toSet());
    }

    private static boolean isNull(RexNode value, ImmutableBitSet columns) {
        if (!(value instanceof RexCall call)) {
            return value instanceof RexInputRef column && columns.get(column.getIndex());
        }
        String name = Primitives.name(call.getOperator());
        return name.equals("in")
                ? isNull(call.getOperands().get(0), columns)
                : (COMPARISONS.contains(name) || STRICT.contains(name))
                        && !(call.getOperator() instanceof UserCall)
                        && call.getOperands().stream().anyMatch(operand -> isNull(operand, columns));
    }
}
