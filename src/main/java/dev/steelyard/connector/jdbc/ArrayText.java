package dev.steelyard.connector.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of a PostgreSQL array of one dimension, such as {@code {1,NULL,"a b"}}, in which arrays travel. */
public final class ArrayText {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)\\A(null)?\\z|[{},\"\\\\\\s]");
    private static final Pattern ELEMENT = Pattern.compile(
            "\\G\\s*(?:\"(?<quoted>(?:[^\"\\\\]++|\\\\.)*+)\"|(?<bare>[^{},\"\\\\]++))\\s*(?<end>,|}\\z)",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private ArrayText() {}

    public static String format(@Nullable String[] elements) {
        return Arrays.stream(elements).map(ArrayText::element).collect(Collectors.joining(",", "{", "}"));
    }

    /** The elements, or nothing if the array has more dimensions or bounds of its own. */
    public static Optional<List<@Nullable String>> parse(String text) {
        List<@Nullable String> elements = new ArrayList<>();
        if (text.equals("{}")) {
            return Optional.of(elements);
        }
        if (!text.startsWith("{")) {
            return Optional.empty();
        }
        Matcher element = ELEMENT.matcher(text.substring(1));
        while (element.find()) {
            if (element.group("quoted") != null) {
                elements.add(ESCAPE.matcher(element.group("quoted")).replaceAll("$1"));
            } else {
                String bare = element.group("bare").trim();
                elements.add(bare.equalsIgnoreCase("null") ? null : bare);
            }
            if (element.group("end").equals("}")) {
                return Optional.of(elements);
            }
        }
        return Optional.empty();
    }

    private static String element(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return NEEDS_QUOTES.matcher(value).find()
                ? '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : value;
    }
}
