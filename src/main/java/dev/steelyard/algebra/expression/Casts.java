package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** The language's conversions, built from casts on which databases agree. */
public final class Casts {
    private Casts() {}

    public static RexNode cast(RexNode value, DataType to) {
        DataType from = Types.of(value);
        if (from.kind() == Kind.NULL || RexLiteral.isNullLiteral(value)) {
            return Failures.typed(value, to);
        }
        if (to.kind() == Kind.TEXT) {
            return toText(value, to);
        }
        if (from.equals(to)) {
            return value;
        }
        if (from.kind() == Kind.TEXT && to.kind() != Kind.BYTES) {
            return Literals.textValue(value)
                    .map(text -> Literals.parse(text, to))
                    .orElseGet(() -> parse(value, to));
        }
        if (from.kind().isNumber() && to.kind().isNumber()) {
            return between(value, to);
        }
        if (from.kind() == Kind.BOOLEAN && to.kind().isNumber()) {
            return byTruth(value, Literals.number(BigDecimal.ONE, to), Literals.number(BigDecimal.ZERO, to));
        }
        if (from.kind().isInteger() && to.kind() == Kind.BOOLEAN) {
            return Rex.test("not_equals", value, Literals.integer(0));
        }
        boolean timeOfDay = to.kind() == Kind.TIME && from.kind() != Kind.DATE;
        if (from.kind().hasDate() && (to.kind().hasDate() || timeOfDay)) {
            // By way of a UTC timestamp, since H2 would take the day and the time at the value's own offset.
            return raw(raw(value, DataType.TIMESTAMP), to);
        }
        throw new Misuse(Code.TYPE_CLASH, "casts " + from + " to " + to + ", which has no meaning", null);
    }

    /** A cast to a type that holds the value, whose result has that very type even if only a length differs. */
    public static RexNode exactly(RexNode value, DataType to) {
        return Types.kind(value) == Kind.TEXT && to.kind() == Kind.TEXT ? raw(value, to) : cast(value, to);
    }

    static RexNode tryCast(RexNode value, DataType to) {
        DataType from = Types.of(value);
        if (from.kind() == Kind.TEXT && to.kind() == Kind.BOOLEAN) {
            return parseTruth(value, Literals.nullOf(to));
        }
        Optional<String> form = TextForms.pattern(to.kind());
        if (from.kind() == Kind.TEXT && form.isPresent()) {
            // The guard sits inside the cast, so that no database can evaluate them in the other order.
            RexNode sound = Rex.onlyIf(isWellFormed(value, form.get()), trimmed(value));
            return to.kind().isNumber()
                    ? tryCast(raw(sound, to.kind().isInteger() ? DataType.decimal(19, 0) : DataType.NUMERIC), to)
                    : raw(sound, to);
        }
        if (from.kind().isNumber() && to.kind().isNumber() && !alwaysFits(from, to)) {
            return cast(Rex.onlyIf(fits(value, to), value), to);
        }
        return cast(value, to);
    }

    /** Whether every number of one type has a value in the other. */
    static boolean alwaysFits(DataType from, DataType to) {
        if (from.equals(to) || (from.kind() == Kind.REAL && to.kind() == Kind.DOUBLE)) {
            return true;
        }
        if (from.kind().isFloating() || from.kind() == Kind.NUMERIC) {
            return false;
        }
        if (to.kind().isFloating() || to.kind() == Kind.NUMERIC) {
            return true;
        }
        boolean mayGainADigit = from.scale() > to.scale()
                || (to.kind().isInteger() && !from.kind().isInteger());
        return from.wholeDigits() + (mayGainADigit ? 1 : 0) <= to.wholeDigits();
    }

    private static RexNode fits(RexNode value, DataType to) {
        if (!to.kind().isExact() || to.kind() == Kind.NUMERIC) {
            // Databases refuse a number that is too small for a floating type, as well as one too large.
            boolean single = to.kind() == Kind.REAL;
            RexNode size = Numbers.abs(value);
            RexNode inRange = Rex.and(List.of(
                    Comparisons.compare(
                            "at_least", size, Literals.number(new BigDecimal(single ? "1e-37" : "1e-307"), false)),
                    Comparisons.compare(
                            "at_most", size, Literals.number(new BigDecimal(single ? "3.4e38" : "1.7e308"), false))));
            return Rex.or(List.of(inRange, Comparisons.compare("equals", value, Literals.integer(0))));
        }
        BigDecimal half = BigDecimal.valueOf(5, to.scale() + 1);
        return Rex.and(List.of(
                Comparisons.compare(
                        "greater", value, Literals.number(Literals.least(to).subtract(half), false)),
                Comparisons.compare(
                        "less", value, Literals.number(Literals.greatest(to).add(half), false))));
    }

    private static RexNode between(RexNode value, DataType to) {
        Optional<BigDecimal> constant = Literals.exactValue(value);
        if (constant.isPresent()) {
            return Literals.number(constant.get(), to);
        }
        if (Types.kind(value).isFloating() && to.kind().isInteger()) {
            return raw(Rex.call("round", DataType.DOUBLE, raw(value, DataType.DOUBLE)), to);
        }
        return raw(to.kind() == Kind.REAL ? raw(value, DataType.DOUBLE) : value, to);
    }

    private static RexNode toText(RexNode value, DataType to) {
        RexNode text =
                switch (Types.kind(value)) {
                    case TEXT -> value;
                    case BOOLEAN -> byTruth(value, Literals.text("true"), Literals.text("false"));
                    case TIMESTAMPTZ ->
                        Rex.call(
                                "concat",
                                DataType.TEXT,
                                raw(raw(value, DataType.TIMESTAMP), DataType.TEXT),
                                Literals.text("+00"));
                    case BYTES -> throw new Misuse(Code.TYPE_CLASH, "casts bytes to text, which has no meaning", null);
                    default -> raw(value, DataType.TEXT);
                };
        int known = Types.of(text).precision();
        if (to.precision() == 0 || (known > 0 && known <= to.precision())) {
            return text;
        }
        return Rex.call("substring", to, text, Literals.integer(1), Literals.integer(to.precision()));
    }

    /** A malformed text gets a prefix that no database accepts, so that each fails on it and shows it. */
    private static RexNode parse(RexNode text, DataType to) {
        RexNode refused = Rex.call(
                "concat",
                DataType.TEXT,
                Literals.text("not a valid " + to.kind().label() + ": "),
                text);
        if (to.kind() == Kind.BOOLEAN) {
            return parseTruth(text, Rex.test("equals", raw(refused, DataType.INTEGER), Literals.integer(1)));
        }
        Optional<String> form = TextForms.pattern(to.kind());
        if (form.isEmpty()) {
            return raw(text, to);
        }
        RexNode checked = Rex.call("case", DataType.TEXT, isWellFormed(text, form.get()), trimmed(text), refused);
        // Through NUMERIC, because DuckDB reads 1e999 as infinity where the others fail.
        return to.kind().isFloating() ? between(raw(checked, DataType.NUMERIC), to) : raw(checked, to);
    }

    private static RexNode parseTruth(RexNode text, RexNode otherwise) {
        return Rex.call(
                "case",
                DataType.BOOLEAN,
                isWellFormed(text, anyOf(TextForms.TRUE)),
                Rex.TRUE,
                isWellFormed(text, anyOf(TextForms.FALSE)),
                Rex.FALSE,
                otherwise);
    }

    private static String anyOf(List<String> words) {
        return anyCase("(" + String.join("|", words) + ")");
    }

    /** A regex of plain words that matches them in any letter case. */
    static String anyCase(String words) {
        return Pattern.compile("[a-z]")
                .matcher(words.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> "[" + letter.group() + letter.group().toUpperCase(Locale.ROOT) + "]");
    }

    private static RexNode isWellFormed(RexNode text, String form) {
        return Rex.test("matches", text, Literals.text("^ *" + form + " *$"));
    }

    private static RexNode trimmed(RexNode text) {
        return Rex.call("trim", DataType.TEXT, text, Literals.text(" "));
    }

    private static RexNode byTruth(RexNode truth, RexNode yes, RexNode no) {
        DataType type = Types.of(yes);
        return Rex.call("case", type, truth, yes, Rex.test("not", truth), no, Literals.nullOf(type));
    }

    private static RexNode raw(RexNode value, DataType to) {
        return Types.of(value).equals(to) ? value : Rex.call("cast", to, value);
    }
}
