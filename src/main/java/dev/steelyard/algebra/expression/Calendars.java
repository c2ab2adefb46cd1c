package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Functions that make dates and times from numbers, or count by the calendar. */
final class Calendars {
    private static final long DAYS_IN_A_MONTH = 31;
    private static final long DAY = Times.microseconds("day");

    private Calendars() {}

    static RexNode makeDate(Arguments call) {
        return Casts.cast(dateText(call), DataType.DATE);
    }

    static RexNode makeTime(Arguments call) {
        return Casts.cast(timeText(call, 0), DataType.of(Kind.TIME));
    }

    static RexNode makeTimestamp(Arguments call) {
        return Casts.cast(join(" ", dateText(call), timeText(call, 3)), DataType.TIMESTAMP);
    }

    static RexNode fromEpoch(RexNode seconds) {
        RexNode number = Numbers.computable(seconds);
        RexNode wide = Types.kind(number).isInteger() ? Casts.cast(number, DataType.BIGINT) : number;
        RexNode microseconds = Numbers.arithmetic("multiply", wide, Literals.integer(1_000_000));
        return Times.add("microsecond", Casts.cast(microseconds, DataType.BIGINT), Literals.instant(Instant.EPOCH));
    }

    /** As in Oracle: whole between equal days or two last days, and otherwise with a fraction of 31 days. */
    static RexNode monthsBetween(RexNode later, RexNode earlier) {
        RexNode months = minus(Times.monthNumber(later), Times.monthNumber(earlier));
        RexNode whole = Rex.or(List.of(
                Rex.test("equals", Times.extract("day", later), Times.extract("day", earlier)),
                Rex.and(List.of(isLastDay(later), isLastDay(earlier)))));
        RexNode rest = Rex.choose(
                whole, Literals.number(BigDecimal.ZERO, DataType.BIGINT), minus(intoMonth(later), intoMonth(earlier)));
        RexNode total = Numbers.arithmetic("add", Times.times(months, DAYS_IN_A_MONTH * DAY, DataType.BIGINT), rest);
        return Numbers.quotient(total, Literals.integer(DAYS_IN_A_MONTH * DAY));
    }

    static RexNode nextDay(RexNode value, String name) {
        int day = IntStream.range(0, TimeFormats.DAYS.size())
                .filter(index -> name.length() >= 2
                        && TimeFormats.DAYS.get(index).regionMatches(true, 0, name, 0, name.length()))
                .findFirst()
                .orElseThrow(() -> new Misuse(
                        Code.BAD_VALUE,
                        "has '" + name + "', which is not a day of the week",
                        "write it like 'Monday' or 'Mon'"));
        RexNode ahead = minus(Literals.integer(day + 7), Times.extract("isodow", value));
        RexNode days = Numbers.arithmetic("mod", ahead, Literals.integer(7));
        return Times.add("day", Numbers.arithmetic("add", days, Literals.integer(1)), value);
    }

    private static RexNode isLastDay(RexNode value) {
        return Rex.test(
                "equals", Times.extract("day", Times.add("day", Literals.integer(1), value)), Literals.integer(1));
    }

    private static RexNode intoMonth(RexNode value) {
        return Times.difference("microsecond", Times.truncate("month", value), value);
    }

    private static RexNode minus(RexNode a, RexNode b) {
        return Numbers.arithmetic("subtract", a, b);
    }

    private static RexNode dateText(Arguments call) {
        return join("-", padded(call.integer(0), 4), padded(call.integer(1), 2), padded(call.integer(2), 2));
    }

    private static RexNode timeText(Arguments call, int first) {
        RexNode seconds = Numbers.computable(call.any(first + 2));
        return join(
                ":",
                padded(call.integer(first), 2),
                padded(call.integer(first + 1), 2),
                Types.kind(seconds).isInteger()
                        ? padded(seconds, 2)
                        : padded(Casts.cast(seconds, DataType.decimal(18, 6)), 9));
    }

    /** A number that is too wide keeps all its digits, so that the cast refuses it. */
    private static RexNode padded(RexNode number, int width) {
        RexNode text = Casts.cast(number, DataType.TEXT);
        return Rex.choose(
                Rex.test("less", Texts.length(text), Literals.integer(width)), TimeFormats.digits(text, width), text);
    }

    private static RexNode join(String separator, RexNode... parts) {
        return Stream.of(parts)
                .reduce((a, b) -> Texts.concat(Texts.concat(a, Literals.text(separator)), b))
                .orElseThrow();
    }
}
