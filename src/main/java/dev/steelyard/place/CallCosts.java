package dev.steelyard.place;

import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.dialect.Cost;
import dev.steelyard.dialect.Spelling;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Counts the calls of an expression by the constant that prices them. */
record CallCosts(Site site, Rates rates) {
    private static final Pattern REGEX = Pattern.compile("regexp|matches|~|rlike|md5|sha\\d|hash\\(");

    /** For one row. */
    double of(RexNode expression) {
        if (!(expression instanceof RexCall call) || (Rex.isConstant(call) && !UserCall.isIn(call))) {
            return 0;
        }
        double operands = call.getOperands().stream().mapToDouble(this::of).sum();
        // A later branch runs for only some of the rows.
        double share = Primitives.isSyntax(call) ? 0.75 : 1;
        return operands * share
                + (call instanceof RexOver
                        ? 0
                        : of(
                                Primitives.name(call.getOperator()),
                                Types.of(call.getOperands()),
                                Types.of(call),
                                call.getOperator() instanceof UserCall));
    }

    double of(String primitive, List<DataType> arguments, DataType result, boolean isJava) {
        return rates.of(
                site,
                kind(
                        site.dialect()
                                .optionalSpelling(primitive, arguments, result)
                                .map(Spelling::toString)
                                .orElse(""),
                        arguments,
                        result,
                        isJava));
    }

    private static Cost kind(String spelling, List<DataType> arguments, DataType result, boolean isJava) {
        // The engine's upper and lower call Java only for text that is not ASCII.
        if (isJava || (spelling.contains("steelyard_") && !spelling.contains("strlen("))) {
            return Cost.JAVA_CALL_NS;
        }
        if (REGEX.matcher(spelling).find()) {
            return Cost.PATTERN_CALL_NS;
        }
        if (result.kind() == Kind.TEXT
                || (result.kind() != Kind.BOOLEAN && arguments.stream().anyMatch(type -> type.kind() == Kind.TEXT))) {
            return Cost.TEXT_CALL_NS;
        }
        return result.kind() == Kind.DECIMAL || result.kind() == Kind.NUMERIC || spelling.contains("extract(")
                ? Cost.DECIMAL_CALL_NS
                : Cost.CALL_NS;
    }
}
