package dev.steelyard.connector.generic;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;

/** Dates and times as ISO 8601 text, for a database with no types for them. As written here, they sort as their values do. */
final class TimeTexts {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("HH:mm:ss")
            .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT);
    private static final DateTimeFormatter MOMENT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private TimeTexts() {}

    static String format(TemporalAccessor value) {
        if (value instanceof OffsetDateTime zoned) {
            return format(zoned.toLocalDateTime()) + "+00:00";
        }
        if (value instanceof LocalDateTime moment) {
            return moment.toLocalDate() + " " + TIME.format(moment);
        }
        return value instanceof LocalTime ? TIME.format(value) : value.toString();
    }

    /** A date, perhaps with a time after a space or a T, and then perhaps an offset, which is taken back to UTC. */
    static LocalDateTime parse(String text) {
        TemporalAccessor parsed = MOMENT.parse(text.replace(' ', 'T'));
        LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
        ZoneOffset offset = Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
        return LocalDate.from(parsed).atTime(time).minusSeconds(offset.getTotalSeconds());
    }
}
