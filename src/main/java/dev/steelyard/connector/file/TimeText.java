package dev.steelyard.connector.file;

import com.google.common.base.Strings;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the spellings that need no date_format. */
final class TimeText {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,6})0*)?)?(?:\\h?(?<half>[ap])m)?";
    private static final String AFTER_DAY =
            "(?:(?:T|,?\\h+)" + CLOCK + "\\h?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?)?";
    private static final String ISO = "0000-00-00 00:00:00";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern TIME_AFTER_DAY = Pattern.compile(AFTER_DAY, Pattern.CASE_INSENSITIVE);
    private static final Pattern YEAR_LAST =
            day("(?<first>\\d{1,2})(?<mark>[-/.])(?<other>\\d{1,2})\\k<mark>(?<year>\\d{4})");
    private static final Pattern YEAR_FIRST =
            day("(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d{1,2})\\k<mark>(?<day>\\d{1,2})");
    private static final List<Pattern> PLAIN = List.of(
            YEAR_FIRST,
            day("(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)"),
            day("(?<day>\\d{1,2})[.]?[-/ ]?(?<month>[a-z]{3,9})[.,]?[-/ ]?(?<year>\\d{4})"),
            day("(?<month>[a-z]{3,9})[.]? (?<day>\\d{1,2}),? (?<year>\\d{4})"));

    /** Which of the two small numbers in 03/04/2024 is the day. */
    enum Order {
        DAY_FIRST,
        MONTH_FIRST
    }

    /** A time of day and a zone are there only if the text has them. */
    record Moment(
            LocalDate day,
            @Nullable LocalTime time,
            @Nullable ZoneOffset zone) {}

    private TimeText() {}

    /**
     * Null if the text is no date.
     *
     * @param shown the orders that other dates of the column prove, which is asked only if it matters
     */
    static @Nullable Moment moment(String text, Supplier<Set<Order>> shown) {
        try {
            if (isIso(text)) {
                return new Moment(
                        LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10)),
                        text.length() == 10
                                ? null
                                : LocalTime.of(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19)),
                        null);
            }
            for (Pattern form : PLAIN) {
                Matcher found = form.matcher(text);
                if (found.matches()) {
                    return at(date(found, month(found.group("month")), number(found, "day")), found);
                }
            }
            Matcher found = YEAR_LAST.matcher(text);
            if (!found.matches()) {
                return null;
            }
            int first = number(found, "first");
            int other = number(found, "other");
            boolean dayFirst =
                    first > 12 || (other <= 12 && (first == other || order(found, shown.get()) == Order.DAY_FIRST));
            return at(date(found, dayFirst ? other : first, dayFirst ? first : other), found);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The order that a text proves, as 31/01/2024 does. */
    static Optional<Order> proof(String text) {
        Matcher found = YEAR_LAST.matcher(text);
        if (!found.matches()
                || Math.max(number(found, "first"), number(found, "other")) <= 12
                || moment(text, Set::of) == null) {
            return Optional.empty();
        }
        return Optional.of(number(found, "first") > 12 ? Order.DAY_FIRST : Order.MONTH_FIRST);
    }

    static boolean startsWithYear(String text) {
        return YEAR_FIRST.matcher(text).matches();
    }

    /** A day with the time that follows it, or null if the rest is no time. */
    static @Nullable Moment followedBy(LocalDate day, String rest) {
        Matcher found = TIME_AFTER_DAY.matcher(rest);
        return found.matches() ? at(day, found) : null;
    }

    static @Nullable LocalTime time(String text) {
        Matcher found = TIME.matcher(text);
        try {
            return found.matches() ? clock(found) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Where dates are written with points, the day comes first. */
    private static Order order(Matcher date, Set<Order> shown) {
        if (shown.size() == 1) {
            return shown.iterator().next();
        }
        if (shown.isEmpty() && date.group("mark").equals(".")) {
            return Order.DAY_FIRST;
        }
        throw new BadCell("is ambiguous, as the day or the month may come first; set date_format: "
                + "DD/MM/YYYY or MM/DD/YYYY".replace("/", date.group("mark")));
    }

    /** The commonest spelling, which is read many times faster without a pattern. */
    private static boolean isIso(String text) {
        if (text.length() != 10 && text.length() != ISO.length()) {
            return false;
        }
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            char shape = letter >= '0' && letter <= '9' ? '0' : letter == 'T' ? ' ' : letter;
            if (shape != ISO.charAt(index)) {
                return false;
            }
        }
        return !text.startsWith("0000");
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private static LocalDate date(Matcher found, int month, int day) {
        return LocalDate.of(1, 1, 1)
                .with(ChronoField.YEAR_OF_ERA, number(found, "year"))
                .withMonth(month)
                .withDayOfMonth(day);
    }

    private static Moment at(LocalDate day, Matcher found) {
        String zone = found.group("zone");
        return new Moment(
                day,
                found.group("hour") == null ? null : clock(found),
                zone == null ? null : Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
    }

    private static LocalTime clock(Matcher found) {
        int hour = number(found, "hour");
        String half = found.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        int nanoseconds = Integer.parseInt(Strings.padEnd(Strings.nullToEmpty(found.group("fraction")), 9, '0'));
        return LocalTime.of(hour, number(found, "minute"), number(found, "second"), nanoseconds);
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String name = text.toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(name))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static int number(Matcher found, String group) {
        String digits = found.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static Pattern day(String form) {
        return Pattern.compile(form + AFTER_DAY, Pattern.CASE_INSENSITIVE);
    }
}
