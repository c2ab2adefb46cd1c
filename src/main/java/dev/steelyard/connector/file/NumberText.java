package dev.steelyard.connector.file;

import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers under either decimal mark, with or without marks between the thousands. */
final class NumberText {
    private static final Pattern WITH_POINT = form('.', ',');
    private static final Pattern WITH_COMMA = form(',', '.');

    private NumberText() {}

    /** The value of a text under a decimal mark, or null if it has none of that kind. */
    static @Nullable BigDecimal under(char mark, String text, Kind kind) {
        if (isPlain(text, kind.isInteger() ? -1 : text.indexOf(mark))) {
            return new BigDecimal(text.replace(mark, '.'));
        }
        Matcher number = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
        if (!number.matches() || (kind.isInteger() && (text.indexOf(mark) >= 0 || number.group("power") != null))) {
            return null;
        }
        String group = number.group("group");
        return new BigDecimal((group == null ? text : text.replace(group, ""))
                .replace(mark, '.')
                .replace('\u2212', '-'));
    }

    /** Whether a text is only digits, with a mark at a position and perhaps a minus. Most are, and need no pattern. */
    private static boolean isPlain(String text, int mark) {
        int start = text.startsWith("-") ? 1 : 0;
        for (int index = start; index < text.length(); index++) {
            if (index != mark && (text.charAt(index) < '0' || text.charAt(index) > '9')) {
                return false;
            }
        }
        return text.length() > start + (mark < 0 ? 0 : 1);
    }

    private static Pattern form(char mark, char thousands) {
        String grouped = "[1-9]\\d{0,2}(?<group>[" + thousands + " '\u2019\u00a0\u202f])\\d{3}(?:\\k<group>\\d{3})*+";
        return Pattern.compile("[+\u2212-]?(?:(?:\\d++(?:[" + mark + "]\\d*+)?|[" + mark
                + "]\\d++)(?<power>[eE][+-]?\\d{1,3})?|" + grouped + "(?:[" + mark + "]\\d*+)?)");
    }
}
