package dev.steelyard.connector.file;

import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Spells the values of {@link ObjectRows} so that {@link Cells} reads them back. */
final class ValueText {
    private final char decimalMark;
    private final @Nullable DateMask mask;
    private final char beforeTime;

    ValueText(DataFile file, char decimalMark) {
        this.decimalMark = decimalMark;
        this.mask = DateMask.of(file);
        this.beforeTime = file.format().syntax() == FileFormat.Syntax.JSONL ? 'T' : ' ';
    }

    String of(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString().replace('.', decimalMark);
        }
        if (value instanceof Number) {
            return value.toString().replace('.', decimalMark);
        }
        if (value instanceof LocalDate date) {
            return day(date);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime moment) {
            return moment(moment, moment, "");
        }
        if (value instanceof OffsetDateTime moment) {
            return moment(moment, moment.toLocalDateTime(), "+00:00");
        }
        return value instanceof byte[] bytes ? "\\x" + HexFormat.of().formatHex(bytes) : value.toString();
    }

    /** A mask has no place for a sign or a fifth digit. */
    private static boolean hasUsualYear(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    private String day(LocalDate date) {
        return mask == null || !hasUsualYear(date) ? date.toString() : mask.write(date);
    }

    private String moment(TemporalAccessor moment, LocalDateTime local, String zone) {
        return mask != null && mask.hasTime() && hasUsualYear(local.toLocalDate())
                ? mask.write(moment)
                : day(local.toLocalDate()) + beforeTime + of(local.toLocalTime()) + zone;
    }
}
