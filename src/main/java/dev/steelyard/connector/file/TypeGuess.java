package dev.steelyard.connector.file;

import com.fasterxml.jackson.core.JsonToken;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.site.FileFormat;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The narrowest type that loses nothing of the texts that a column has shown: 007 and 1e5 are text. */
final class TypeGuess {
    /** Marks between thousands count only before a fraction, or 192.168.100.200 would be a number. */
    private static final Pattern NUMBER = Pattern.compile(
            "[-\u2212]?(0|[1-9]\\d*+)([.,]\\d++)?|[-\u2212]?[1-9]\\d{0,2}(?:(?<group>[.,'\\h])\\d{3})+(?!\\k<group>)[.,]\\d++");

    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d[.,]\\d++[eE][+-]?\\d{1,3}");
    private static final Pattern INTEGER = Pattern.compile("0|[-\u2212]?[1-9]\\d{0,17}");
    private static final int USUAL_DIGITS = 18;

    private Kind kind = Kind.NULL;
    private int whole;
    private int scale;

    /** A cell of a CSV or fixed-width file. */
    void see(String cell, FileFormat format, @Nullable DateMask mask, boolean commaMayBeMark) {
        String text = kind == Kind.TEXT ? "" : Cells.trimmed(cell);
        if (text.isEmpty()) {
            return;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            widen(Kind.BOOLEAN);
        } else if (mask != null && mask.read(text) != null) {
            seeDate(text, mask);
        } else if (INTEGER.matcher(text).matches()) {
            whole = Math.max(whole, text.length());
            widen(Kind.BIGINT);
        } else if (SCIENTIFIC.matcher(text).matches()
                && text.indexOf(Objects.requireNonNullElse(format.decimalMark(), '.')) > 0) {
            widen(Kind.DOUBLE);
        } else if (NUMBER.matcher(text).matches()) {
            seeFraction(text, format.decimalMark(), commaMayBeMark);
        } else {
            seeDate(text, mask);
        }
    }

    /** A string of digits in JSON is text, since its writer could have made it a number. */
    void see(JsonSheet.Member member, @Nullable DateMask mask) {
        String text = member.text();
        if (text == null) {
            return;
        }
        if (member.token().isNumeric() && !text.matches("[-.\\d]++")) {
            widen(Kind.DOUBLE);
        } else if (member.token().isNumeric()) {
            count(new BigDecimal(text));
            widen(INTEGER.matcher(text).matches() ? Kind.BIGINT : Kind.DECIMAL);
        } else if (member.token() != JsonToken.VALUE_STRING) {
            widen(member.token().isBoolean() ? Kind.BOOLEAN : Kind.OTHER);
        } else if (mask != null || TimeText.startsWithYear(text)) {
            seeDate(text, mask);
        } else {
            widen(Kind.TEXT);
        }
    }

    DataType type() {
        return switch (kind) {
            case NULL -> DataType.TEXT;
            case DECIMAL -> DataType.decimal(Math.max(USUAL_DIGITS, whole + scale), scale);
            default -> DataType.of(kind);
        };
    }

    private void seeFraction(String text, @Nullable Character declared, boolean commaMayBeMark) {
        BigDecimal point = Objects.equals(declared, ',') ? null : NumberText.under('.', text, Kind.DECIMAL);
        BigDecimal comma = (declared == null ? commaMayBeMark : declared == ',')
                ? NumberText.under(',', text, Kind.DECIMAL)
                : null;
        // Which reading holds is settled when the file is loaded, so there is room for both.
        Stream.of(point, comma).filter(Objects::nonNull).forEach(this::count);
        // A long run of digits is an identifier.
        boolean isAmount = (point != null || comma != null) && !text.matches("-?\\d++");
        widen(isAmount ? Kind.DECIMAL : Kind.TEXT);
    }

    private void seeDate(String text, @Nullable DateMask mask) {
        TimeText.Moment moment = Cells.moment(text, mask, () -> Set.of(TimeText.Order.DAY_FIRST));
        if (moment == null) {
            widen(Kind.TEXT);
        } else {
            widen(moment.zone() != null ? Kind.TIMESTAMPTZ : moment.time() != null ? Kind.TIMESTAMP : Kind.DATE);
        }
    }

    private void count(BigDecimal number) {
        whole = Math.max(whole, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
    }

    private void widen(Kind seen) {
        boolean related = (kind.isNumber() && seen.isNumber()) || (kind.hasDate() && seen.hasDate());
        if (kind == Kind.NULL || kind == seen || (related && seen.compareTo(kind) > 0)) {
            kind = seen;
        } else if (!related) {
            kind = Kind.TEXT;
        }
    }
}
