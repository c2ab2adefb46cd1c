package dev.steelyard.place;

import dev.steelyard.catalog.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value as the estimator compares it: a text, or a position on a line. Dates and timestamps share one line, in days.
 *
 * @param text empty for a position
 */
record Point(double position, String text) implements Comparable<Point> {
    static final double MICROSECONDS_A_DAY = 86_400e6;

    private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");
    private static final Pattern TIME = Pattern.compile("(\\d\\d):(\\d\\d):(\\d\\d(?:\\.\\d+)?)");

    static Point at(double position) {
        return new Point(position + 0.0, ""); // The sum turns -0.0 into 0.0.
    }

    static Point of(String text) {
        return new Point(0, text);
    }

    /** Absent for a value with no place on the line, such as infinity. */
    static Optional<Point> parse(String value, Kind kind) {
        try {
            if (kind.isNumber()) {
                return Optional.of(Double.parseDouble(value))
                        .filter(Double::isFinite)
                        .map(Point::at);
            }
            if (kind == Kind.BOOLEAN) {
                return Optional.of(at(Set.of("t", "true", "1").contains(value) ? 1 : 0));
            }
            if (!kind.hasDate()) {
                return Optional.of(kind == Kind.TIME ? at(timeOfDay(value)) : of(value));
            }
            Matcher date = DATE.matcher(value);
            return date.lookingAt() && !value.endsWith("BC")
                    ? Optional.of(at((double) LocalDate.of(field(date, 1), field(date, 2), field(date, 3))
                                    .toEpochDay()
                            + timeOfDay(value)))
                    : Optional.empty();
        } catch (NumberFormatException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** How far this lies on the way between two others, from 0 to 1. */
    double between(Point low, Point high) {
        return high.position > low.position ? (position - low.position) / (high.position - low.position) : 0.5;
    }

    @Override
    public int compareTo(Point other) {
        return position == other.position ? text.compareTo(other.text) : Double.compare(position, other.position);
    }

    /** Written out, since a record's own is linked at its first call, which every start would pay for. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point point && compareTo(point) == 0;
    }

    @Override
    public int hashCode() {
        return Double.hashCode(position) * 31 + text.hashCode();
    }

    /** A point is users' data. */
    @Override
    public String toString() {
        return "Point";
    }

    private static double timeOfDay(String value) {
        Matcher time = TIME.matcher(value);
        return time.find()
                ? (field(time, 1) * 3600 + field(time, 2) * 60 + Double.parseDouble(time.group(3))) / 86_400
                : 0;
    }

    private static int field(Matcher matcher, int group) {
        return Integer.parseInt(matcher.group(group));
    }
}
