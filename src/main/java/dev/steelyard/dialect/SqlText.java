package dev.steelyard.dialect;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the semicolons and parameters of SQL in a database's own syntax, outside its strings, names and comments. */
public final class SqlText {
    private static final Pattern TOKEN = Pattern.compile(
            "/\\*M?!.*?\\*/|`[^`]*+`|(?<comment>--[^\\n]*|/\\*)|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\""
                    + "|(?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$).*?\\k<tag>|::|:(?<parameter>[\\p{L}_][\\p{L}\\d_]*)"
                    + "|[\\p{L}\\d_][\\p{L}\\d_$]*+|\\S",
            Pattern.DOTALL);
    private static final Pattern DO_BLOCK =
            Pattern.compile("(?s)(?<start>(?i:do\\s+(language\\s+\\w+\\s+)?))(?<tag>\\$\\w*\\$)(?<body>.*)\\k<tag>");
    private static final Pattern ROUTINE =
            Pattern.compile("(?is)create\\b[^(]*\\b(procedure|function|trigger|event)\\s");
    private static final Set<String> NAMED_ENDS = Set.of("if", "loop", "while", "repeat", "for");
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    /** A piece of the text, which is not a comment. */
    public record Token(String text, int start) {
        public int end() {
            return start + text.length();
        }

        public boolean isParameter() {
            return text.length() > 1 && text.charAt(0) == ':' && text.charAt(1) != ':';
        }
    }

    private SqlText() {}

    public static List<Token> tokens(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(sql);
        for (int at = 0; token.find(at); ) {
            at = token.group().equals("/*") ? endOfComment(sql, token.start()) : token.end();
            if (token.group("comment") == null) {
                tokens.add(new Token(token.group(), token.start()));
            }
        }
        return tokens;
    }

    /** The statements, each from its first token to its last, so that no comment swallows what is put after it. */
    public static List<String> statements(String sql) {
        List<String> statements = new ArrayList<>();
        int start = -1;
        int end = 0;
        int depth = 0;
        // A routine's body or a compound statement runs from BEGIN to its END, and a CASE in it has an END too.
        int blocks = 0;
        String previous = "";
        List<Token> tokens = tokens(sql);
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            String word = Ascii.toLowerCase(token.text());
            String next = index + 1 < tokens.size()
                    ? Ascii.toLowerCase(tokens.get(index + 1).text())
                    : "";
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
            if (blocks > 0 && !previous.equals(".") && !previous.equals("as")) {
                boolean opens = (word.equals("case") && !previous.equals("end"))
                        || (word.equals("begin") && depth == 0 && next.matches("\\w+") && !next.matches("from|as"));
                blocks += opens ? 1 : word.equals("end") && !NAMED_ENDS.contains(next) ? -1 : 0;
            } else if (word.equals("begin")
                    && (start < 0
                            ? next.equals("not")
                            : next.equals("atomic")
                                    || (depth == 0
                                            && !previous.matches("[.]|of|on")
                                            && next.matches("\\w+")
                                            && ROUTINE.matcher(sql.substring(start, token.start()))
                                                    .lookingAt()))) {
                blocks++;
            }
            previous = word;
            if (!word.equals(";") || depth > 0 || blocks > 0) {
                start = start < 0 ? token.start() : start;
                end = token.end();
            } else if (start >= 0) {
                statements.add(sql.substring(start, end));
                start = -1;
            }
        }
        if (start >= 0) {
            statements.add(sql.substring(start, end));
        }
        return statements;
    }

    /** Replaces each {@code :name} for which the function gives a text. */
    public static String bind(String sql, Function<Token, Optional<String>> values) {
        StringBuilder bound = new StringBuilder();
        int at = 0;
        for (Token token : tokens(sql)) {
            Optional<String> value = token.isParameter() ? values.apply(token) : Optional.empty();
            if (value.isPresent()) {
                bound.append(sql, at, token.start()).append(value.get());
                at = token.end();
            }
        }
        return bound.append(sql, at, sql.length()).toString();
    }

    /** The same for a statement of a plan, which may be a DO block. No value can end the block, whatever text it holds. */
    public static String bindStatement(String sql, Function<Token, Optional<String>> values) {
        Matcher block = DO_BLOCK.matcher(sql);
        if (!block.matches()) {
            return bind(sql, values);
        }
        String body = bind(block.group("body"), values);
        String tag = block.group("tag");
        for (int number = 2; (body + tag).indexOf(tag) < body.length(); number++) {
            tag = "$do" + number + "$";
        }
        return block.group("start") + tag + body + tag;
    }

    /** Indents each line, except where it starts inside a string or a name, whose value would change. */
    public static String indent(String sql, String margin) {
        StringBuilder indented = new StringBuilder(margin);
        int at = 0;
        for (Token token : tokens(sql)) {
            indented.append(sql.substring(at, token.start()).replace("\n", "\n" + margin))
                    .append(token.text());
            at = token.end();
        }
        return indented.append(sql, at, sql.length()).toString();
    }

    /** Block comments nest. */
    private static int endOfComment(String sql, int start) {
        Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length());
        for (int depth = 0; mark.find(); ) {
            depth += mark.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return mark.end();
            }
        }
        return sql.length();
    }
}
