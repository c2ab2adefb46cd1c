package dev.steelyard.algebra.expression;

import dev.steelyard.diagnostic.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A mask such as {@code DD Mon YYYY}, as its fields and the texts between them. */
record TimeMask(String written, List<Part> parts) {
    private static final String FIELDS =
            "HH24|HH12|HH|MI|SSSSS?|SS|MS|US|FF[1-6]|YYYY|YYY|YY|Y|IYYY|IW|IDDD|ID|MONTH|MON|MM"
                    + "|DAY|DY|DDD|DD|D|WW|W|Q|J|CC|AM|PM|A\\.M\\.|P\\.M\\.|TZH|TZM|TZ|OF";
    private static final Pattern TOKEN = Pattern.compile(
            "(?is)(FM)?(" + FIELDS + ")(TH(?!H))?|\"((?:[^\"\\\\]|\\\\.)*+)\"|FX|([^a-z\"]|T(?=HH)|[TZ](?![a-z]))|(.)");

    /**
     * @param field in upper case; empty for a text
     * @param text the text, or the field as it was written, whose letter case a name follows
     * @param ordinal the suffix TH as it was written, or empty
     */
    record Part(String field, String text, boolean padded, String ordinal) {
        boolean isText() {
            return field.isEmpty();
        }
    }

    static TimeMask parse(String written) {
        List<Part> parts = new ArrayList<>();
        for (MatchResult token : TOKEN.matcher(written).results().toList()) {
            if (token.group(6) != null) {
                throw new Misuse(
                        Code.BAD_VALUE,
                        "has the mask '" + written + "', which has no field at '" + written.substring(token.start())
                                + "'",
                        "write it like 'YYYY-MM-DD HH24:MI:SS', with other letters in \"double quotes\"");
            }
            if (token.group(2) != null) {
                parts.add(new Part(
                        token.group(2).toUpperCase(Locale.ROOT),
                        token.group(2),
                        token.group(1) == null,
                        Objects.requireNonNullElse(token.group(3), "")));
            } else if (!token.group().equalsIgnoreCase("FX")) {
                String text =
                        token.group(4) == null ? token.group() : token.group(4).replaceAll("(?s)\\\\(.)", "$1");
                boolean follows =
                        !parts.isEmpty() && parts.get(parts.size() - 1).isText();
                parts.add(new Part("", (follows ? parts.remove(parts.size() - 1).text() : "") + text, true, ""));
            }
        }
        if (written.matches("(?is).*HH(24|12)?:MM.*")) {
            throw new Misuse(
                    Code.BAD_VALUE, "has the mask '" + written + "', in which MM is the month", "minutes are MI");
        }
        return new TimeMask(written, parts);
    }
}
