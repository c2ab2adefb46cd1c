package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.Kind;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** A rough price of expressions, in integer additions, for choices that are made before any site is. */
public final class Effort {
    /** What passing a value on as a column must save. */
    private static final int WORTH_A_COLUMN = 10;

    private static final int TEXT_OR_DECIMAL = 4;
    private static final Pattern COSTLY =
            Pattern.compile("regexp.*|matches|md5|sha.*|(format|parse)_.*|power|exp|ln|log10");

    private Effort() {}

    /** Whether computing it once, for so many uses, saves more than the column costs. */
    public static boolean isWorthSharing(RexNode expression, int uses) {
        return uses > 1 && (uses - 1) * of(expression) >= WORTH_A_COLUMN;
    }

    private static long of(RexNode expression) {
        if (!(expression instanceof RexCall call) || Rex.isConstant(call)) {
            return 0;
        }
        return own(call) + call.getOperands().stream().mapToLong(Effort::of).sum();
    }

    private static int own(RexCall call) {
        if (COSTLY.matcher(Primitives.name(call.getOperator())).matches()) {
            return WORTH_A_COLUMN;
        }
        Kind kind = Types.kind(call);
        boolean picksOne = call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE);
        return !picksOne && (kind == Kind.TEXT || kind == Kind.DECIMAL || kind == Kind.NUMERIC) ? TEXT_OR_DECIMAL : 1;
    }
}
