package dev.steelyard.algebra.expression;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * Reads a date or timestamp by a mask: a regex checks the text, and its fields are put in ISO order and cast. Most texts
 * have every field at full width, and are cut by position, since PostgreSQL is slow to find a regex's groups.
 */
final class TimeParser {
    private static final String SEPARATOR = "[^0-9A-Za-z]";

    private final RexNode text;
    private final TimeMask mask;
    private final boolean fullWidth;
    /** The regex of each part of the mask. */
    private final List<String> shapes = new ArrayList<>();

    private final Map<String, Integer> positions = new HashMap<>();

    private TimeParser(RexNode text, TimeMask mask, boolean fullWidth) {
        this.fullWidth = fullWidth;
        this.text = text;
        this.mask = mask;
        for (int index = 0; index < mask.parts().size(); index++) {
            TimeMask.Part part = mask.parts().get(index);
            shapes.add(shape(index));
            if (!part.isText() && positions.put(role(part.field()), index) != null) {
                throw misuse("names a field twice");
            }
        }
        if (has("DDD") && (has("MM") || has("DD"))) {
            throw misuse("has DDD beside a month or a day");
        }
    }

    static RexNode parse(Arguments call, DataType type) {
        boolean lenient = call.function().startsWith("try_");
        if (call.count() == 1) {
            return lenient ? Casts.tryCast(call.any(0), type) : Casts.cast(call.any(0), type);
        }
        return new TimeParser(call.text(0), TimeMask.parse(call.constantText(1)), false).value(type, lenient);
    }

    private RexNode value(DataType type, boolean lenient) {
        boolean zoned = type.kind() != Kind.DATE && has("TZH");
        DataType result = zoned ? DataType.TIMESTAMPTZ : type;
        List<RexNode> branches = new ArrayList<>();
        if (mask.parts().stream().allMatch(part -> width(part) > 0)) {
            branches.addAll(new TimeParser(text, mask, true).branch(result));
        }
        branches.addAll(branch(result));
        // As in a cast, a malformed text gets a prefix that no database accepts.
        branches.add(
                lenient
                        ? Literals.nullOf(DataType.TEXT)
                        : Texts.concat(constant("not of the form " + mask.written() + ": "), text));
        RexNode iso = Rex.call("case", DataType.TEXT, branches);
        RexNode value = lenient ? Casts.tryCast(iso, result) : Rex.call("cast", result, iso);
        return has("DDD") ? onDayOfYear(value, lenient) : value;
    }

    /** The test of the text, and its ISO form if it passes. */
    private List<RexNode> branch(DataType type) {
        RexNode iso = type.kind() == Kind.DATE
                ? date()
                : join(date(), constant(" "), time(), type.kind() == Kind.TIMESTAMPTZ ? offset() : constant(""));
        return List.of(regex(-1).like(text), iso);
    }

    /** In code points, or 0 if it varies. */
    private static int width(TimeMask.Part part) {
        int width =
                switch (part.field()) {
                    case "" -> part.text().codePointCount(0, part.text().length());
                    case "MONTH", "DAY", "OF" -> 0;
                    case "HH12", "HH24", "TZM" -> 2;
                    case "DY", "MS" -> 3;
                    case "US" -> 6;
                    default ->
                        part.field().startsWith("FF")
                                ? part.field().charAt(2) - '0'
                                : part.field().length();
                };
        return part.ordinal().isEmpty() ? width : 0;
    }

    private RexNode onDayOfYear(RexNode newYear, boolean lenient) {
        RexNode days = number("DDD");
        RexNode day = Times.add("day", Numbers.arithmetic("subtract", days, Literals.integer(1)), newYear);
        RexNode spills = Rex.test("not_equals", Times.extract("doy", day), days);
        RexNode failure =
                lenient ? Literals.nullOf(DataType.NULL) : Failures.raise(constant("that year has no day 366"));
        return Comparisons.caseOf(List.of(spills), List.of(failure, day));
    }

    private RexNode date() {
        return join(year(), constant("-"), month(), constant("-"), padded("DD", "01"));
    }

    /** As in PostgreSQL, two digits are the year nearest to 2020. */
    private RexNode year() {
        if (!has("YYYY")) {
            return constant("0001");
        }
        RexNode year = field("YYYY");
        return written("YYYY").equals("YYYY")
                ? year
                : join(Rex.choose(Regexes.of("^[0-6]").like(year), constant("20"), constant("19")), year);
    }

    private RexNode month() {
        if (!has("MM") || written("MM").equals("MM")) {
            return padded("MM", "01");
        }
        String names = TimeFormats.MONTHS.stream()
                .map(name -> name.substring(0, 3).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
        RexNode name = Texts.call("lower_month", Texts.left(field("MM"), Literals.integer(3)));
        RexNode position = Rex.call("position", DataType.INTEGER, name, constant(names));
        return TimeFormats.digits(Times.per(Numbers.arithmetic("add", position, Literals.integer(2)), 3), 2);
    }

    private RexNode time() {
        RexNode hour = padded("HH", "00");
        if (has("HH") && !written("HH").equals("HH24")) {
            RexNode count = Numbers.arithmetic("mod", number("HH"), Literals.integer(12));
            if (has("AM")) {
                RexNode afternoon = Regexes.of("^[Pp]").like(field("AM"));
                count = Numbers.arithmetic(
                        "add", count, Rex.choose(afternoon, Literals.integer(12), Literals.integer(0)));
            }
            hour = TimeFormats.digits(count, 2);
        }
        RexNode fraction = has("US") ? join(constant("."), field("US")) : constant("");
        return join(hour, constant(":"), padded("MI", "00"), constant(":"), padded("SS", "00"), fraction);
    }

    private RexNode offset() {
        return has("TZM") ? join(field("TZH"), constant(":"), field("TZM")) : field("TZH");
    }

    private String shape(int index) {
        TimeMask.Part part = mask.parts().get(index);
        // Digits that touch other digits have their full width, or 2024111 could be January or November.
        String zero = fullWidth || isNumeric(index - 1) || isNumeric(index + 1) ? "0" : "0?";
        return switch (part.field()) {
            case "" -> separators(part.text());
            case "YYYY" -> "[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9]";
            case "YY" -> "[0-9]{2}";
            case "MM", "HH12", "HH" -> zero + "[1-9]|1[0-2]";
            case "DD" -> zero + "[1-9]|[12][0-9]|3[01]";
            case "DDD" -> zero + zero + "[1-9]|" + zero + "[1-9][0-9]|[12][0-9]{2}|3[0-5][0-9]|36[0-6]";
            case "HH24" -> zero + "[0-9]|1[0-9]|2[0-3]";
            case "MI", "SS" -> zero + "[0-9]|[1-5][0-9]";
            case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
                "[0-9]{" + (fullWidth ? "" : "1,") + width(part) + "}";
            case "MONTH" -> Casts.anyCase(String.join("|", TimeFormats.MONTHS));
            case "MON" -> abbreviations(TimeFormats.MONTHS);
            case "DAY" -> Casts.anyCase(String.join("|", TimeFormats.DAYS));
            case "DY" -> abbreviations(TimeFormats.DAYS);
            case "AM", "PM" -> "[AaPp][Mm]";
            case "A.M.", "P.M." -> "[AaPp][.][Mm][.]";
            case "TZH" -> "[+-](?:0[0-9]|1[0-5])";
            case "OF" -> "Z|[+-](?:0[0-9]|1[0-5])(?::[0-5][0-9])?";
            case "TZM" -> "[0-5][0-9]";
            default -> throw misuse("has " + part.field() + ", a field that only to_char takes");
        };
    }

    /** Any separator stands for any other, and spaces for any number of them. */
    private String separators(String written) {
        return written.codePoints()
                .mapToObj(Character::toString)
                .map(character -> character.equals(" ")
                        ? (fullWidth ? " " : " +")
                        : character.matches("\\p{Punct}") ? SEPARATOR : Regexes.quote(character))
                .collect(Collectors.joining());
    }

    private static String abbreviations(List<String> names) {
        return Casts.anyCase(names.stream().map(name -> name.substring(0, 3)).collect(Collectors.joining("|")));
    }

    private boolean isNumeric(int index) {
        return index >= 0
                && index < mask.parts().size()
                && mask.parts().get(index).field().matches("Y+|MM|DD+|HH.*|MI|SS|MS|US|FF.");
    }

    /** The whole pattern, in which the part at this index is the only group. */
    private Regexes regex(int captured) {
        StringBuilder pattern = new StringBuilder(fullWidth ? "^" : "^ *");
        for (int index = 0; index < shapes.size(); index++) {
            TimeMask.Part part = mask.parts().get(index);
            pattern.append(
                    part.isText() ? shapes.get(index) : (index == captured ? "(" : "(?:") + shapes.get(index) + ")");
            pattern.append(part.ordinal().isEmpty() ? "" : "(?:" + Casts.anyCase("st|nd|rd|th") + ")");
            pattern.append(part.field().matches("MONTH|DAY") ? " *" : "");
        }
        return Regexes.of(pattern + " *$");
    }

    private RexNode field(String role) {
        int index = requireNonNull(positions.get(role));
        if (!fullWidth) {
            return regex(index).onlyGroup(text);
        }
        int start = 1
                + mask.parts().stream().limit(index).mapToInt(TimeParser::width).sum();
        return Texts.call(
                "substring",
                text,
                Literals.integer(start),
                Literals.integer(width(mask.parts().get(index))));
    }

    private RexNode padded(String role, String absent) {
        if (!has(role)) {
            return constant(absent);
        }
        return fullWidth ? field(role) : TimeFormats.digits(field(role), 2);
    }

    private boolean has(String role) {
        return positions.containsKey(role);
    }

    private String written(String role) {
        return mask.parts().get(requireNonNull(positions.get(role))).field();
    }

    private static String role(String field) {
        return switch (field) {
            case "YY" -> "YYYY";
            case "MON", "MONTH" -> "MM";
            case "HH12", "HH24" -> "HH";
            case "MS", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> "US";
            case "PM", "A.M.", "P.M." -> "AM";
            case "OF" -> "TZH";
            default -> field;
        };
    }

    /** Guarded by itself, since a database may work a constant out before it comes to the CASE around it. */
    private RexNode number(String role) {
        return Rex.call("cast", DataType.INTEGER, Rex.onlyIf(regex(-1).like(text), field(role)));
    }

    private static RexNode constant(String text) {
        return Literals.text(text);
    }

    private static RexNode join(RexNode... texts) {
        return Stream.of(texts)
                .filter(text -> !text.equals(constant("")))
                .reduce(Texts::concat)
                .orElseThrow();
    }

    private Misuse misuse(String fault) {
        return new Misuse(Code.BAD_VALUE, "has the mask '" + mask.written() + "', which " + fault, null);
    }
}
