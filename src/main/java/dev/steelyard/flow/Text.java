package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;

/**
 * A scalar from a user's file.
 *
 * @param span where its source starts
 * @param source the scalar as written, with its quotes, indicator and line breaks
 */
public record Text(String value, Span span, String source) {
    public Text(String value, Span span) {
        this(value, span, value);
    }

    /** Where a character of the value was written, found by walking the value and its source side by side. */
    public Span spanAt(int offset) {
        if (span.line() == 0) {
            return span;
        }
        int at = contentStart();
        for (int index = 0; index <= offset && index < value.length(); index++) {
            char wanted = value.charAt(index);
            int found = Character.isWhitespace(wanted) ? -1 : source.indexOf(wanted, at);
            if (found >= 0) {
                at = index == offset ? found : found + 1;
            }
        }
        String before = source.substring(0, at);
        int lineStart = before.lastIndexOf('\n') + 1;
        int lines = (int) before.chars().filter(c -> c == '\n').count();
        int columns = before.codePointCount(lineStart, at);
        return new Span(span.file(), span.line() + lines, columns + (lines == 0 ? span.column() : 1));
    }

    private int contentStart() {
        if (source.equals(value)) {
            return 0;
        }
        if (source.startsWith("|") || source.startsWith(">")) {
            return source.indexOf('\n') + 1;
        }
        return source.startsWith("'") || source.startsWith("\"") ? 1 : 0;
    }
}
