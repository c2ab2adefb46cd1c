package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Functions of dates and times. A zoned value is worked on as its UTC timestamp. */
public final class Times {
    private static final Map<String, Long> MONTHS = Map.of("year", 12L, "quarter", 3L, "month", 1L);
    private static final Map<String, Long> MICROSECONDS = Map.of(
            "week", 604_800_000_000L,
            "day", 86_400_000_000L,
            "hour", 3_600_000_000L,
            "minute", 60_000_000L,
            "second", 1_000_000L,
            "millisecond", 1_000L,
            "microsecond", 1L);
    private static final long DAY = 86_400_000_000L;
    private static final List<String> DATE_FIELDS =
            List.of("year", "quarter", "month", "week", "day", "doy", "isodow", "isoyear");
    private static final List<String> TIME_FIELDS = List.of("hour", "minute", "second");
    private static final List<String> TRUNCATIONS =
            List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    private Times() {}

    static RexNode extract(String field, RexNode value) {
        if (field.equals("dow")) {
            RexNode sinceSunday = Numbers.arithmetic("mod", extract("isodow", value), Literals.integer(7));
            return Numbers.arithmetic("add", sinceSunday, Literals.integer(1));
        }
        if (field.equals("epoch")) {
            RexNode epoch = Literals.parse("1970-01-01", DataType.TIMESTAMP);
            return difference("second", epoch, Rex.call("trunc_second", DataType.TIMESTAMP, timestamp(value)));
        }
        if (field.equals("millisecond") || field.equals("microsecond")) {
            RexNode whole = times(extract("second", value), 1_000_000, DataType.BIGINT);
            return per(Numbers.arithmetic("add", whole, fraction(value)), microseconds(field));
        }
        if (field.equals("decade")) {
            return per(extract("year", value), 10);
        }
        if (field.equals("century")) {
            return per(Numbers.arithmetic("add", extract("year", value), Literals.integer(99)), 100);
        }
        if (TIME_FIELDS.contains(field)) {
            return Rex.call(field, DataType.BIGINT, Types.kind(value) == Kind.TIME ? value : timestamp(value));
        }
        if (!DATE_FIELDS.contains(field)) {
            throw unknownUnit(
                    field,
                    Stream.of(
                                    DATE_FIELDS,
                                    TIME_FIELDS,
                                    List.of("dow", "epoch", "millisecond", "microsecond", "decade", "century"))
                            .flatMap(List::stream)
                            .toList());
        }
        return Rex.call(
                field, DataType.BIGINT, Types.kind(dated(value)) == Kind.DATE ? dated(value) : timestamp(value));
    }

    /** The microseconds since the last whole second. */
    static RexNode fraction(RexNode value) {
        return Rex.call("fraction", DataType.BIGINT, Types.kind(value) == Kind.TIME ? value : timestamp(value));
    }

    /** To so many places of a second, with a half going to the later time. */
    static RexNode round(RexNode timestamp, int places) {
        long unit = BigInteger.TEN.pow(6 - places).longValueExact();
        RexNode units = per(Numbers.arithmetic("add", fraction(timestamp), Literals.integer(unit / 2)), unit);
        return add("microsecond", times(units, unit, DataType.BIGINT), truncate("second", timestamp));
    }

    static RexNode truncate(String unit, RexNode value) {
        if (!TRUNCATIONS.contains(unit)) {
            throw unknownUnit(unit, TRUNCATIONS);
        }
        return Casts.cast(Rex.call("trunc_" + unit, DataType.TIMESTAMP, timestamp(value)), Types.of(dated(value)));
    }

    /** A date stays a date unless the unit is less than a day. */
    public static RexNode add(String unit, RexNode amount, RexNode value) {
        if (!Types.kind(Numbers.computable(amount)).isInteger()) {
            throw Misuse.clash("adds a number of " + unit + "s that is not an integer");
        }
        RexNode start = dated(value);
        boolean isDate = Types.kind(start) == Kind.DATE;
        Long months = MONTHS.get(unit);
        if (months != null) {
            RexNode base = isDate ? start : timestamp(start);
            return Casts.cast(
                    Rex.call("add_months", Types.of(base), base, times(amount, months, DataType.INTEGER)),
                    Types.of(start));
        }
        long microseconds = microseconds(unit);
        if (isDate && microseconds % DAY == 0) {
            return Rex.call("add_days", DataType.DATE, start, times(amount, microseconds / DAY, DataType.INTEGER));
        }
        RexNode sum = Rex.call(
                "add_microseconds", DataType.TIMESTAMP, timestamp(start), times(amount, microseconds, DataType.BIGINT));
        return isDate ? sum : Casts.cast(sum, Types.of(start));
    }

    /** The whole units from one to the other. A month is whole once adding it does not pass the end. */
    static RexNode difference(String unit, RexNode from, RexNode to) {
        RexNode start = timestamp(from);
        RexNode end = timestamp(to);
        Long months = MONTHS.get(unit);
        if (months == null) {
            return per(Rex.call("microseconds_between", DataType.BIGINT, start, end), microseconds(unit));
        }
        RexNode boundaries = Numbers.arithmetic("subtract", monthNumber(end), monthNumber(start));
        RexNode reached = add("month", boundaries, start);
        RexNode overshoot = Comparisons.caseOf(
                List.of(
                        Rex.and(List.of(Rex.test("less", start, end), Rex.test("greater", reached, end))),
                        Rex.and(List.of(Rex.test("greater", start, end), Rex.test("less", reached, end)))),
                List.of(Literals.integer(1), Literals.integer(-1), Literals.integer(0)));
        return per(Numbers.arithmetic("subtract", boundaries, overshoot), months);
    }

    static RexNode lastDay(RexNode value) {
        RexNode first = truncate("month", Casts.cast(dated(value), DataType.DATE));
        return add("day", Literals.integer(-1), add("month", Literals.integer(1), first));
    }

    /** The operators + and - with a date among their operands. */
    static RexNode arithmetic(String primitive, RexNode left, RexNode right) {
        boolean adding = primitive.equals("add");
        if (Types.kind(left) == Kind.DATE && Types.kind(right).isInteger()) {
            return add("day", adding ? right : Numbers.negate(right), left);
        }
        if (adding && Types.kind(left).isInteger() && Types.kind(right) == Kind.DATE) {
            return add("day", left, right);
        }
        if (!adding && standsForADate(left) && standsForADate(right)) {
            return Rex.call(
                    "days_between",
                    DataType.INTEGER,
                    Casts.cast(right, DataType.DATE),
                    Casts.cast(left, DataType.DATE));
        }
        throw new Misuse(
                Code.TYPE_CLASH,
                "uses " + (adding ? "+" : "-") + " on " + Types.of(left) + " and " + Types.of(right),
                "name the unit, as in x + interval '1' day or timestampdiff(hour, earlier, later)");
    }

    private static boolean standsForADate(RexNode value) {
        return Types.kind(value) == Kind.DATE || Literals.textValue(value).isPresent();
    }

    static RexNode monthNumber(RexNode value) {
        RexNode years = Numbers.arithmetic("multiply", extract("year", value), Literals.integer(12));
        return Numbers.arithmetic("add", years, extract("month", value));
    }

    static RexNode per(RexNode amount, long divisor) {
        return divisor == 1 ? amount : Numbers.arithmetic("divide", amount, Literals.integer(divisor));
    }

    static RexNode times(RexNode amount, long factor, DataType type) {
        RexNode typed = Casts.cast(amount, type);
        return Literals.exactValue(typed)
                .map(known -> Literals.number(known.multiply(BigDecimal.valueOf(factor)), type))
                .orElseGet(() -> factor == 1 ? typed : Numbers.arithmetic("multiply", typed, Literals.integer(factor)));
    }

    static long microseconds(String unit) {
        Long microseconds = MICROSECONDS.get(unit);
        if (microseconds == null) {
            throw unknownUnit(
                    unit,
                    Stream.concat(MONTHS.keySet().stream(), MICROSECONDS.keySet().stream())
                            .sorted()
                            .toList());
        }
        return microseconds;
    }

    private static RexNode timestamp(RexNode value) {
        return Casts.cast(dated(value), DataType.TIMESTAMP);
    }

    private static RexNode dated(RexNode value) {
        Optional<String> written = Literals.textValue(value);
        if (written.isPresent() || Types.kind(value) == Kind.NULL) {
            return Casts.cast(value, written.orElse("").contains(":") ? DataType.TIMESTAMP : DataType.DATE);
        }
        if (!Types.kind(value).hasDate()) {
            throw Misuse.clash("has a value of type " + Types.of(value) + " where a date or timestamp belongs");
        }
        return value;
    }

    private static Misuse unknownUnit(String unit, List<String> units) {
        return new Misuse(
                Code.BAD_VALUE,
                "uses the unit \"" + unit + "\", which does not apply here",
                Hints.choose(unit, units, "units"));
    }
}
