package dev.steelyard.connector.file;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date_format: a mask such as DD/MM/YYYY HH24:MI, in any letter case, or the same with strftime's codes. */
final class DateMask {
    /** Longer names come before those that they start with. */
    private enum Part {
        YEAR("YYYY", "%Y", mask -> mask.appendValue(ChronoField.YEAR_OF_ERA, 4)),
        SHORT_YEAR("YY", "%y", mask -> mask.appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, 1970)),
        MONTH_NAME("MONTH|MMMM", "%B", mask -> mask.appendPattern("MMMM")),
        SHORT_MONTH_NAME("MON|MMM", "%b", mask -> mask.appendPattern("MMM")),
        // In the masks of Java and Excel, mm after the hour is the minute.
        MINUTE("MI|(?<=(?:H|H24|H12).?)MM", "%M", mask -> mask.appendPattern("mm")),
        MONTH("MM|M(?!S)", "%m", mask -> mask.appendPattern("MM")),
        DAY("DD?", "%d", mask -> mask.appendPattern("dd")),
        HALF_DAY_HOUR("HH12|HH?(?!H|24)(?=.*(?:[AP]M| A$))", "%I", mask -> mask.appendPattern("hh")),
        HOUR("HH24|HH?", "%H", mask -> mask.appendPattern("HH")),
        MILLISECOND("MS|FF3|SSS(?!S)", "%g", mask -> mask.appendFraction(ChronoField.MICRO_OF_SECOND, 3, 3, false)),
        MICROSECOND("US|FF6?|S{6}", "%f", mask -> mask.appendFraction(ChronoField.MICRO_OF_SECOND, 6, 6, false)),
        SECOND("SS", "%S", mask -> mask.appendPattern("ss")),
        HALF_DAY("AM|PM|A$", "%p", mask -> mask.appendPattern("a")),
        ZONE("TZH:TZM|OF|XXX", "%z", mask -> mask.appendOffset("+HH:MM", "+00:00"));

        private static final Set<Part> OF_TIME =
                EnumSet.of(MINUTE, HALF_DAY_HOUR, HOUR, MILLISECOND, MICROSECOND, SECOND, HALF_DAY, ZONE);

        private final Pattern written;
        private final String code;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        private final Consumer<DateTimeFormatterBuilder> append;

        Part(String names, String code, Consumer<DateTimeFormatterBuilder> append) {
            this.written = Pattern.compile("(?i:" + names + ")|%-?" + code.substring(1));
            this.code = code;
            this.append = append;
        }
    }

    private static final Pattern LITERAL = Pattern.compile("\"([^\"]*)\"|'([^']*)'|([^\\p{Alpha}%]|T|Z)");

    private static final Pattern ZONE_AT_END = Pattern.compile(" ?(?:" + Part.ZONE.written + ")");

    private final String written;
    private final DateTimeFormatter whole;
    private final DateTimeFormatter day;
    private final Set<Part> parts = EnumSet.noneOf(Part.class);
    private final StringBuilder codes = new StringBuilder();

    private DateMask(DataFile file, String written) {
        this.written = written;
        DateTimeFormatterBuilder mask =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        DateTimeFormatter dayAlone = null;
        for (int at = 0; at < written.length(); ) {
            int before = parts.size();
            at = add(mask, at);
            if (at < 0) {
                throw bad(file, "a letter that stands for nothing");
            }
            dayAlone = parts.size() > before && !hasTime() ? finish(mask) : dayAlone;
        }
        if (Collections.disjoint(parts, EnumSet.of(Part.YEAR, Part.SHORT_YEAR))
                || Collections.disjoint(parts, EnumSet.of(Part.MONTH, Part.MONTH_NAME, Part.SHORT_MONTH_NAME))
                || !parts.contains(Part.DAY)) {
            throw bad(file, "no year, month or day");
        }
        this.whole = finish(mask);
        this.day = hasTime() && dayAlone != null ? dayAlone : whole;
    }

    static @Nullable DateMask of(DataFile file) {
        String written = file.format().dateFormat();
        return written == null ? null : new DateMask(file, written);
    }

    boolean hasTime() {
        return !Collections.disjoint(parts, Part.OF_TIME);
    }

    /** The mask for the engine's strptime, if that reads the same years and zones. */
    Optional<String> codes() {
        return parts.contains(Part.SHORT_YEAR) || parts.contains(Part.ZONE)
                ? Optional.empty()
                : Optional.of(codes.toString());
    }

    /** A time may follow a mask that has none, and be left out of one that has. Null if the text does not fit. */
    TimeText.@Nullable Moment read(String text) {
        for (DateTimeFormatter form : List.of(whole, day)) {
            try {
                ParsePosition position = new ParsePosition(0);
                TemporalAccessor found = form.parse(text, position);
                LocalDate date = LocalDate.from(found);
                LocalTime time = found.query(TemporalQueries.localTime());
                String rest = text.substring(position.getIndex());
                TimeText.Moment moment = time == null
                        ? TimeText.followedBy(date, rest)
                        : rest.isEmpty()
                                ? new TimeText.Moment(date, time, found.query(TemporalQueries.offset()))
                                : null;
                // A lenient parser takes 24 for a year, and 4 for a day.
                if (moment != null
                        && date.getYear() <= 9999
                        && (date.getYear() > 999
                                || text.contains(String.format(Locale.ROOT, "%04d", date.getYear())))) {
                    return moment;
                }
            } catch (DateTimeException e) {
                // The next form may fit.
            }
        }
        return null;
    }

    String write(LocalDate date) {
        return day.format(date.atStartOfDay());
    }

    String write(TemporalAccessor moment) {
        return whole.format(moment);
    }

    @Override
    public String toString() {
        return written;
    }

    /** Adds the part or the literal at a position, and gives the position after it, or -1. */
    private int add(DateTimeFormatterBuilder mask, int at) {
        // A timestamp that has no zone is written without one.
        if (ZONE_AT_END.matcher(written).region(at, written.length()).matches()) {
            mask.optionalStart();
        }
        for (Part part : Part.values()) {
            Matcher found =
                    part.written.matcher(written).region(at, written.length()).useTransparentBounds(true);
            if (found.lookingAt() && (written.contains("%") == found.group().startsWith("%"))) {
                // Only a strict parser keeps a short year short, and tells run-on numbers apart.
                boolean runsOn = written.substring(found.end()).matches("[%a-zA-Z&&[^T]].*")
                        || written.substring(0, at).matches(".*[a-zA-Z0-9&&[^T]]");
                part.append.accept(
                        part == Part.SHORT_YEAR || (runsOn && part != Part.ZONE)
                                ? mask.parseStrict()
                                : mask.parseLenient());
                parts.add(part);
                codes.append(part.code);
                return found.end();
            }
        }
        Matcher literal = LITERAL.matcher(written).region(at, written.length());
        if (!literal.lookingAt()) {
            return -1;
        }
        String text = literal.group(3) != null
                ? literal.group(3)
                : literal.group().substring(1, literal.group().length() - 1);
        mask.appendLiteral(text);
        codes.append(text.replace("%", "%%"));
        return literal.end();
    }

    private static DateTimeFormatter finish(DateTimeFormatterBuilder mask) {
        return new DateTimeFormatterBuilder()
                .append(mask.toFormatter(Locale.ENGLISH))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    private FileProblem bad(DataFile file, String fault) {
        return new FileProblem(
                Code.BAD_VALUE,
                file.name(),
                "has the date_format \"" + written + "\", with " + fault,
                "write it like DD/MM/YYYY or DD Mon YYYY HH24:MI:SS, with other letters in double quotes");
    }
}
