package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The name of a column, table or schema. It matches ignoring case unless it was written in double quotes. */
public record Name(String text, boolean exact, Span span) {
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]|\"\")++)\"");
    private static final Pattern PART = Pattern.compile("(?:" + QUOTED.pattern() + "|[^.])+");

    public static Name of(Text written) {
        return parse(written.value(), written.span());
    }

    public static Name parse(String written, Span span) {
        Matcher quoted = QUOTED.matcher(written.strip());
        return quoted.matches()
                ? new Name(quoted.group(1).replace("\"\"", "\""), true, span)
                : new Name(written.strip(), false, span);
    }

    /** The parts of a name such as {@code sales."Odd.Table"}. */
    public static List<Name> path(String written, Span span) {
        return PART.matcher(written)
                .results()
                .map(part -> parse(part.group(), span))
                .toList();
    }

    public boolean matches(String candidate) {
        return exact ? text.equals(candidate) : text.equalsIgnoreCase(candidate);
    }

    /** The positions of the candidates that this may mean. One that is spelled the same wins over other cases. */
    public List<Integer> findIn(List<String> candidates) {
        int same = candidates.indexOf(text);
        if (same >= 0) {
            return List.of(same);
        }
        return IntStream.range(0, candidates.size())
                .filter(index -> matches(candidates.get(index)))
                .boxed()
                .toList();
    }
}
