package dev.steelyard.flow;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostic;
import dev.steelyard.diagnostic.Span;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Puts YAML's syntax errors in our own words. The library's words quote the file, and so could quote a password. */
final class SyntaxErrors {
    static final String QUOTE =
            "put the whole value in quotes, or write >- after the key and the value, indented, on" + " the next line";
    private static final String INDENT = "line up the keys of one mapping, and the dashes of one list, in one column";

    /** Text pasted from a web page has these in its indentation or after a key, and YAML fails only further on. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*(?:\\w+:)?\\xA0");

    /** Applies if both patterns are found: one in the library's message, one in the line with ‸ at the error. */
    private record Cause(Pattern problem, Pattern line, String message, String hint) {
        Cause(String problem, String line, String message, String hint) {
            this(Pattern.compile(problem), Pattern.compile(line), message, hint);
        }
    }

    /** The first that applies wins. */
    private static final List<Cause> CAUSES = List.of(
            new Cause("", "‸\t|^ *\t\\s*‸", "YAML does not allow a tab here", "use spaces instead of tabs"),
            new Cause("", "^‸```", "this is a Markdown fence, not YAML", "remove the lines that start with ```"),
            new Cause("", "\\$‸\\{", "a ${...} inside {...} or [...] needs quotes", CommaSplits.HINT),
            new Cause("flow", "[{\\[].*\\([^)]*,[^)]*‸", "YAML splits this value at a comma", CommaSplits.HINT),
            new Cause(
                    "flow",
                    "[:,\\[]\\s*‸:\\w",
                    "a value that starts with a colon needs quotes inside {...} or [...]",
                    CommaSplits.HINT),
            new Cause("flow", "[,\\[]\\s*‸,", "there is nothing before this comma", "write null for an empty cell"),
            new Cause("alias", "", "YAML reads a leading * as an alias, and no anchor has this name", QUOTE),
            new Cause(
                    "escape",
                    "",
                    "a backslash inside double quotes starts an escape, and this is not one",
                    "use single quotes, or double the backslash"),
            new Cause("quoted scalar", "", "this quote is never closed", "add the closing quote"),
            new Cause(
                    "",
                    "[:,\\[-]\\s*(\"[^\"]*\"|'[^']*')[\\s|>]*‸(?!$)",
                    "YAML ends a value that starts with a quote at the closing quote, but more follows",
                    QUOTE),
            new Cause(
                    "mapping values are not allowed",
                    ":\\s.*‸",
                    "YAML reads this colon, inside a value, as the end of a key",
                    QUOTE),
            new Cause("mapping values are not allowed", "", "this key is inside the value above it", INDENT),
            new Cause(
                    "cannot start any token|tag|anchor|block scalar|directive|entries are not allowed",
                    "",
                    "this value starts with a character that has a meaning in YAML",
                    QUOTE),
            new Cause(
                    "simple key",
                    "",
                    "this line is not of the form key: value",
                    "add a colon and a space, or indent it"),
            new Cause(
                    "flow",
                    "",
                    "a {...} or [...] is not closed, or lacks a comma, before this point",
                    "close it; if it holds an expression, " + CommaSplits.HINT),
            new Cause("", "^\\s*‸", "this line's indentation does not fit the lines above", INDENT));

    private SyntaxErrors() {}

    static Diagnostic explain(YamlEngineException error, String file, String content) {
        if (error instanceof ReaderException reader) {
            int offset = Math.max(0, content.indexOf(reader.getCodePoint()));
            return atOffset(
                    file,
                    content,
                    offset,
                    "YAML does not allow this control character",
                    "remove it, and save the file as UTF-8");
        }
        Matcher space = NO_BREAK_SPACE.matcher(content);
        if (space.find()) {
            return atOffset(
                    file,
                    content,
                    space.end() - 1,
                    "this is a no-break space, which YAML takes for text",
                    "retype it as a plain space");
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return unexplained(Span.whole(file));
        }
        String problem = marked.getContext() + " " + marked.getProblem();
        // These two are noticed only lines after their cause.
        boolean late = problem.contains("quoted scalar") || problem.contains("simple key");
        Span span = (late ? marked.getContextMark() : marked.getProblemMark())
                .map(mark -> YamlFile.span(file, mark))
                .orElse(new Span(file, 1, 1));
        String line = markedLine(content, span);
        return CAUSES.stream()
                .filter(cause -> cause.problem().matcher(problem).find()
                        && cause.line().matcher(line).find())
                .findFirst()
                .map(cause -> new Diagnostic(span, Code.BAD_YAML, cause.message(), cause.hint()))
                .orElseGet(() -> unexplained(span));
    }

    private static Diagnostic atOffset(String file, String content, int offset, String message, String hint) {
        Span span = YamlFile.after(new Span(file, 1, 1), content.substring(0, offset));
        return new Diagnostic(span, Code.BAD_YAML, message, hint);
    }

    private static Diagnostic unexplained(Span span) {
        return new Diagnostic(span, Code.BAD_YAML, "this is not valid YAML", "if it is an expression, " + QUOTE);
    }

    private static String markedLine(String content, Span span) {
        String line = content.lines().skip(span.line() - 1L).findFirst().orElse("");
        int at = line.offsetByCodePoints(0, Math.min(span.column() - 1, line.codePointCount(0, line.length())));
        return line.substring(0, at) + "‸" + line.substring(at);
    }
}
