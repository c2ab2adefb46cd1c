package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Brings values to one type, for the branches of a CASE, the inputs of a union and the sides of a comparison. */
public final class Coercion {
    private Coercion() {}

    /** The type that holds all the values. A text literal takes the type of the others, as in {@code day > '2024-01-31'}. */
    public static DataType common(List<RexNode> values) {
        List<DataType> deciding = values.stream()
                .filter(value -> Literals.textValue(value).isEmpty() && Types.kind(value) != Kind.NULL)
                .map(Types::of)
                .toList();
        boolean hasText =
                values.stream().anyMatch(value -> Literals.textValue(value).isPresent());
        DataType common = deciding.stream().reduce(Coercion::common).orElse(hasText ? DataType.TEXT : DataType.NULL);
        return hasText && common.kind() == Kind.TEXT ? DataType.TEXT : common;
    }

    public static List<RexNode> unify(List<RexNode> values) {
        DataType common = common(values);
        return values.stream().map(value -> widen(value, common)).toList();
    }

    /** A cast to a common type, left out where it would change only a length or a count of whole digits. */
    static RexNode widen(RexNode value, DataType to) {
        DataType from = Types.of(value);
        return from.kind() == to.kind() && from.scale() == to.scale() ? value : Casts.cast(value, to);
    }

    /** The digits of a number, which for a literal are only those that it has. */
    static DataType digits(RexNode value) {
        DataType type = Types.of(value);
        int whole = type.kind().isInteger()
                ? Literals.exactValue(value).map(BigDecimal::precision).orElse(type.wholeDigits())
                : type.wholeDigits();
        return DataType.decimal(whole + type.scale(), type.scale());
    }

    private static DataType common(DataType a, DataType b) {
        Kind wider = a.kind().compareTo(b.kind()) > 0 ? a.kind() : b.kind();
        if (a.equals(b)) {
            return a;
        }
        if (a.kind() == Kind.TEXT && b.kind() == Kind.TEXT) {
            return DataType.text(
                    Math.min(a.precision(), b.precision()) == 0 ? 0 : Math.max(a.precision(), b.precision()));
        }
        if (a.kind().hasDate() && b.kind().hasDate()) {
            return DataType.of(wider);
        }
        if (!a.kind().isNumber() || !b.kind().isNumber()) {
            throw Misuse.clash("mixes " + a + " with " + b);
        }
        if (wider != Kind.DECIMAL) {
            return wider.isFloating() ? DataType.DOUBLE : DataType.of(wider);
        }
        int scale = Math.max(a.scale(), b.scale());
        return DataType.decimal(
                Math.min(DataType.MAX_DIGITS, Math.max(a.wholeDigits(), b.wholeDigits()) + scale), scale);
    }
}
