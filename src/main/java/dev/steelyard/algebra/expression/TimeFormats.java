package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Writes dates and times by a mask, field by field, so that no database's own masks or locale come into it. */
final class TimeFormats {
    static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    static final List<String> DAYS =
            List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

    private static final int LONGEST_NAME = 9;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private record Count(RexNode value, int width) {}

    private TimeFormats() {}

    static RexNode format(RexNode value, String mask) {
        List<TimeMask.Part> parts = TimeMask.parse(mask).parts();
        RexNode text = parts.stream()
                .map(part -> part(value, part))
                .reduce(Texts::concat)
                .orElseGet(() -> Literals.nullOf(DataType.TEXT));
        return Rex.isConstant(text) ? Rex.onlyIf(Rex.test("is_not_null", value), text) : text;
    }

    /** A number that is known to fit the width, with zeros before it. */
    static RexNode digits(RexNode number, int width) {
        return width == 1
                ? Casts.cast(number, DataType.TEXT)
                : Texts.call("zero_pad", Casts.cast(number, DataType.TEXT), Literals.integer(width));
    }

    private static RexNode part(RexNode value, TimeMask.Part part) {
        return switch (part.field()) {
            case "" -> Literals.text(part.text());
            case "MONTH" -> name(MONTHS, LONGEST_NAME, Times.extract("month", value), part);
            case "MON" -> name(MONTHS, 3, Times.extract("month", value), part);
            case "DAY" -> name(DAYS, LONGEST_NAME, Times.extract("isodow", value), part);
            case "DY" -> name(DAYS, 3, Times.extract("isodow", value), part);
            case "AM", "PM", "A.M.", "P.M." -> {
                List<String> halves = part.field().length() == 2 ? List.of("AM", "PM") : List.of("A.M.", "P.M.");
                yield name(halves, part.field().length(), plus(per(Times.extract("hour", value), 12), 1), part);
            }
            case "TZH" -> Literals.text("+00");
            case "OF" -> Literals.text(part.padded() ? "+00" : "+0");
            case "TZM" -> Literals.text("00");
            case "TZ" -> Literals.text(Types.kind(value) == Kind.TIMESTAMPTZ ? cased("UTC", part) : "");
            default -> {
                Count count = count(value, part.field());
                boolean fraction = part.field().matches("MS|US|FF.");
                RexNode digits = digits(count.value(), part.padded() || fraction ? count.width() : 1);
                yield part.ordinal().isEmpty() ? digits : Texts.concat(digits, ordinal(count.value(), part.ordinal()));
            }
        };
    }

    private static Count count(RexNode value, String field) {
        Function<String, RexNode> of = unit -> Times.extract(unit, value);
        return switch (field) {
            case "YYYY" -> new Count(of.apply("year"), 4);
            case "YYY", "YY", "Y" -> new Count(mod(of.apply("year"), tenTo(field.length())), field.length());
            case "IYYY" -> new Count(of.apply("isoyear"), 4);
            case "CC" -> new Count(of.apply("century"), 2);
            case "Q" -> new Count(of.apply("quarter"), 1);
            case "MM" -> new Count(of.apply("month"), 2);
            case "IW" -> new Count(of.apply("week"), 2);
            case "WW" -> new Count(per(plus(of.apply("doy"), 6), 7), 2);
            case "W" -> new Count(per(plus(of.apply("day"), 6), 7), 1);
            case "DDD" -> new Count(of.apply("doy"), 3);
            case "IDDD" ->
                new Count(Numbers.arithmetic("add", times(plus(of.apply("week"), -1), 7), of.apply("isodow")), 3);
            case "DD" -> new Count(of.apply("day"), 2);
            case "D" -> new Count(of.apply("dow"), 1);
            case "ID" -> new Count(of.apply("isodow"), 1);
            case "J" -> {
                RexNode days =
                        Times.arithmetic("subtract", Casts.cast(value, DataType.DATE), Literals.text("1970-01-01"));
                yield new Count(plus(days, JULIAN_DAY_OF_1970), 1);
            }
            case "HH24" -> new Count(of.apply("hour"), 2);
            case "HH12", "HH" -> new Count(plus(mod(plus(of.apply("hour"), 11), 12), 1), 2);
            case "MI" -> new Count(of.apply("minute"), 2);
            case "SS" -> new Count(of.apply("second"), 2);
            case "SSSS", "SSSSS" -> {
                RexNode minutes = Numbers.arithmetic("add", times(of.apply("hour"), 60), of.apply("minute"));
                yield new Count(Numbers.arithmetic("add", times(minutes, 60), of.apply("second")), 1);
            }
            default -> {
                int width = field.equals("MS") ? 3 : field.equals("US") ? 6 : field.charAt(2) - '0';
                yield new Count(Times.per(Times.fraction(value), tenTo(6 - width)), width);
            }
        };
    }

    /** Picks the name from a text that holds them all at one width. */
    private static RexNode name(List<String> names, int width, RexNode position, TimeMask.Part part) {
        String all = names.stream()
                .map(name -> cased((name + " ".repeat(width)).substring(0, width), part))
                .collect(Collectors.joining());
        RexNode start = Casts.cast(plus(times(position, width), 1 - width), DataType.INTEGER);
        RexNode name = Texts.call("substring", Literals.text(all), start, Literals.integer(width));
        return part.padded() || width < LONGEST_NAME ? name : Texts.call("rtrim", name, Literals.text(" "));
    }

    private static String cased(String name, TimeMask.Part part) {
        if (Character.isLowerCase(part.text().charAt(0))) {
            return name.toLowerCase(Locale.ROOT);
        }
        return Character.isLowerCase(part.text().charAt(1)) ? name : name.toUpperCase(Locale.ROOT);
    }

    private static RexNode ordinal(RexNode number, String written) {
        List<RexNode> conditions =
                new ArrayList<>(List.of(Rex.test("equals", per(mod(number, 100), 10), Literals.integer(1))));
        IntStream.rangeClosed(1, 3)
                .forEach(last -> conditions.add(Rex.test("equals", mod(number, 10), Literals.integer(last))));
        return Comparisons.caseOf(
                conditions,
                Stream.of("th", "st", "nd", "rd", "th")
                        .<RexNode>map(suffix ->
                                Literals.text(written.equals("TH") ? suffix.toUpperCase(Locale.ROOT) : suffix))
                        .toList());
    }

    private static long tenTo(int power) {
        return BigInteger.TEN.pow(power).longValueExact();
    }

    private static RexNode plus(RexNode number, long amount) {
        return Numbers.arithmetic(amount < 0 ? "subtract" : "add", number, Literals.integer(Math.abs(amount)));
    }

    private static RexNode times(RexNode number, long factor) {
        return Times.times(number, factor, DataType.BIGINT);
    }

    private static RexNode per(RexNode number, long divisor) {
        return Times.per(number, divisor);
    }

    private static RexNode mod(RexNode number, long divisor) {
        return Numbers.arithmetic("mod", number, Literals.integer(divisor));
    }
}
