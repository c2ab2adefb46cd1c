package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** {@code error('message')}, which has no type until the values around it give it one. */
public final class Failures {
    static final String ERROR = "error";

    private Failures() {}

    static RexNode raise(RexNode message) {
        RexNode text = Casts.cast(message, DataType.TEXT);
        return Rex.call(
                ERROR,
                DataType.NULL,
                Literals.textValue(text).isPresent() ? text : Texts.call("coalesce", text, Literals.text("NULL")));
    }

    public static boolean isIn(RexNode expression) {
        return expression instanceof RexCall call
                && (call.getOperator().getName().equals(ERROR)
                        || call.getOperands().stream().anyMatch(Failures::isIn));
    }

    /** Gives a type to an expression that has none. It is NULL for every row, unless it fails. */
    static RexNode typed(RexNode untyped, DataType type) {
        if (!(untyped instanceof RexCall call) || !isIn(call)) {
            return Literals.nullOf(type);
        }
        return call.clone(
                Types.toCalcite(type),
                call.getOperands().stream()
                        .map(operand -> Types.kind(operand) == Kind.NULL ? typed(operand, type) : operand)
                        .toList());
    }
}
