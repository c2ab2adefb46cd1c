package dev.steelyard.place;

import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Kind;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** The functions that the estimator can apply to sampled values. They are close enough to count rows by, and no more. */
final class PointFunctions {
    /** About 10,000 years, which keeps any sum of days within the calendar. */
    private static final double MOST_DAYS = 3_650_000;

    private PointFunctions() {}

    /** The call as a function of its first operand, if the others are constants. */
    static Optional<UnaryOperator<Point>> of(String name, RexCall call, List<Profile> operands) {
        List<Point> given = operands.stream()
                .skip(1)
                .flatMap(operand -> operand.constant().stream())
                .toList();
        if (given.size() < operands.size() - 1) {
            return Optional.empty();
        }
        double by = given.isEmpty() ? 0 : given.get(0).position();
        return Optional.ofNullable(
                switch (name) {
                    case "cast" -> cast(Types.kind(call.getOperands().get(0)), Types.kind(call));
                    case "add", "add_days" -> value -> Point.at(value.position() + by);
                    case "subtract" -> value -> Point.at(value.position() - by);
                    case "multiply" -> value -> Point.at(value.position() * by);
                    case "divide" -> by == 0 ? null : value -> Point.at(value.position() / by);
                    case "negate" -> value -> Point.at(-value.position());
                    case "abs" -> value -> Point.at(Math.abs(value.position()));
                    case "floor", "trunc_day" -> value -> Point.at(Math.floor(value.position()));
                    case "add_microseconds" -> value -> Point.at(value.position() + by / Point.MICROSECONDS_A_DAY);
                    case "add_months" ->
                        Math.abs(by) > MOST_DAYS
                                ? null
                                : value -> day(date(value).plusMonths((long) by));
                    case "year" -> value -> Point.at(date(value).getYear());
                    case "trunc_month" -> value -> day(date(value).withDayOfMonth(1));
                    case "trunc_year" -> value -> day(date(value).withDayOfYear(1));
                    case "concat" ->
                        value -> Point.of(
                                value.text() + given.stream().map(Point::text).collect(Collectors.joining()));
                    case "upper" -> value -> Point.of(value.text().toUpperCase(Locale.ROOT));
                    case "lower" -> value -> Point.of(value.text().toLowerCase(Locale.ROOT));
                    case "trim", "ltrim", "rtrim" ->
                        value -> Point.of(value.text().strip());
                    case "substring" ->
                        value -> part(
                                value.text(),
                                by - 1,
                                given.size() > 1
                                        ? given.get(1).position()
                                        : value.text().length());
                    default -> null;
                });
    }

    private static @Nullable UnaryOperator<Point> cast(Kind from, Kind to) {
        if (from.hasDate() && to == Kind.DATE) {
            return value -> Point.at(Math.floor(value.position()));
        }
        if (from.isNumber() && to.isInteger()) {
            return value -> Point.at(Math.rint(value.position()));
        }
        if (from == Kind.TEXT && to != Kind.TEXT) {
            return value -> Point.parse(value.text(), to).orElse(value);
        }
        return from == to || (from.isNumber() && to.isNumber()) || (from.hasDate() && to.hasDate())
                ? value -> value
                : null;
    }

    private static Point part(String text, double start, double length) {
        int from = (int) Math.min(text.length(), Math.max(0, start));
        return Point.of(text.substring(from, (int) Math.min(text.length(), from + Math.max(0, length))));
    }

    private static LocalDate date(Point value) {
        return LocalDate.ofEpochDay((long) Math.floor(Math.max(-MOST_DAYS, Math.min(MOST_DAYS, value.position()))));
    }

    private static Point day(LocalDate date) {
        return Point.at((double) date.toEpochDay());
    }
}
