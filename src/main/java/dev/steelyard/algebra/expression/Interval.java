package dev.steelyard.algebra.expression;

import com.google.common.base.Splitter;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;

/** An interval, which exists only to be added to a date or a timestamp. */
public record Interval(String unit, RexNode amount) {
    private static final List<String> UNITS = List.of("year", "month", "day", "hour", "minute", "second");

    /** Reads a literal such as {@code interval '1-6' year to month} as a count of its smallest unit. */
    static Interval of(SqlIntervalLiteral literal) {
        SqlIntervalLiteral.IntervalValue value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
        SqlIntervalQualifier qualifier = value.getIntervalQualifier();
        String first = unit(qualifier);
        String last = qualifier.getEndUnit() == null
                ? first
                : qualifier.getEndUnit().name().toLowerCase(Locale.ROOT);
        String written = value.getIntervalLiteral().strip();
        List<String> parts = Splitter.onPattern("[- :]").splitToList(written.replaceFirst("^[+-]", ""));
        if (parts.size() != UNITS.indexOf(last) - UNITS.indexOf(first) + 1
                || !written.matches(
                        "[+-]?\\d{1,18}([- :]\\d\\d?)*" + (last.equals("second") ? "(\\.\\d{1,6})?" : ""))) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "has the interval '" + written + "', which does not fit its unit",
                    "write it like interval '3' day");
        }
        BigDecimal amount = new BigDecimal(parts.get(0));
        for (int index = 1; index < parts.size(); index++) {
            String unit = UNITS.get(UNITS.indexOf(first) + index);
            int perLarger = unit.equals("month") ? 12 : unit.equals("hour") ? 24 : 60;
            amount = amount.multiply(BigDecimal.valueOf(perLarger)).add(new BigDecimal(parts.get(index)));
        }
        boolean fractional = amount.scale() > 0;
        BigDecimal whole = fractional ? amount.movePointRight(6) : amount;
        boolean negative = written.startsWith("-") != (value.getSign() < 0);
        return new Interval(
                fractional ? "microsecond" : last, Literals.number(negative ? whole.negate() : whole, true));
    }

    static String unit(SqlIntervalQualifier qualifier) {
        String name = qualifier.timeFrameName != null
                ? qualifier.timeFrameName
                : qualifier.getStartUnit().name();
        return name.toLowerCase(Locale.ROOT).replace("sql_tsi_", "");
    }

    public Interval times(RexNode factor) {
        return new Interval(
                unit, amount.equals(Literals.integer(1)) ? factor : Numbers.arithmetic("multiply", factor, amount));
    }

    Interval negated() {
        return new Interval(unit, Numbers.negate(amount));
    }

    public RexNode addTo(RexNode value) {
        return Times.add(unit, amount, value);
    }

    /** How many of these fit between two dates or timestamps, truncated toward zero. */
    public RexNode countBetween(RexNode from, RexNode to) {
        boolean inDays = unit.equals("day") && Types.kind(from) == Kind.DATE;
        RexNode units = inDays ? Times.arithmetic("subtract", to, from) : Times.difference(unit, from, to);
        return amount.equals(Literals.integer(1)) ? units : Numbers.arithmetic("divide", units, amount);
    }

    /** Its length, which that of a month does not have. */
    public RexNode inMicroseconds() {
        if (unit.matches("year|quarter|month")) {
            throw new Misuse(Code.BAD_VALUE, "measures in " + unit + "s, whose length varies", "use days");
        }
        return Literals.exactValue(amount)
                .map(count ->
                        Literals.number(count.multiply(BigDecimal.valueOf(Times.microseconds(unit))), DataType.BIGINT))
                .orElse(amount);
    }

    public static RexNode sinceEpoch(RexNode dated) {
        return Times.difference("microsecond", Literals.parse("1970-01-01", DataType.TIMESTAMP), dated);
    }
}
