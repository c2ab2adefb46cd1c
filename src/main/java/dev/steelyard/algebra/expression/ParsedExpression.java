package dev.steelyard.algebra.expression;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/**
 * An expression's syntax tree. Calcite's parser takes neither {@code :since} nor {@code value} as a name, so a pass
 * over the tokens first quotes every word that stands where an operand belongs, and marks it as having been bare.
 */
final class ParsedExpression {
    private static final char BARE = '\u0001';
    private static final char PARAMETER = '\u0002';
    private static final Pattern TOKEN = Pattern.compile("--[^\\n]*|/\\*(?s:.*?)\\*/"
            + "|(?<literal>[xX]?'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?)"
            + "|(?<word>:?[\\p{L}_][\\p{L}\\p{M}\\d_$]*)|(?<symbol>::|<>|<=|>=|!=|==|\\|\\||\\S)");
    private static final Set<String> BEFORE_AN_OPERAND = Set.of(
            "and", "or", "when", "then", "else", "like", "ilike", "in", "between", "escape", "from", "for", "where",
            "by");
    private static final Set<String> PREFIXES =
            Set.of("not", "case", "when", "distinct", "where", "symmetric", "select");
    private static final Set<String> CONSTANTS = Set.of("null", "true", "false");
    private static final Set<String> LITERAL_TYPES = Set.of("date", "time", "timestamp", "interval", "uuid");
    private static final Set<String> SPECIAL_CALLS = Set.of(
            "cast",
            "try_cast",
            "extract",
            "trim",
            "substring",
            "position",
            "floor",
            "ceil",
            "timestampadd",
            "timestampdiff");
    private static final Set<String> UNIT_FIRST = Set.of("extract", "timestampadd", "timestampdiff", "over");
    private static final Set<String> TRIM_WORDS = Set.of("both", "leading", "trailing", "from");
    private static final SqlParser.Config CONFIG = SqlParser.config()
            .withConformance(SqlConformanceEnum.LENIENT)
            .withUnquotedCasing(Casing.UNCHANGED)
            .withIdentifierMaxLength(Integer.MAX_VALUE);

    private final Text text;
    private final List<MatchResult> tokens = new ArrayList<>();
    private final TreeMap<Integer, MatchResult> tokenByOffset = new TreeMap<>();
    private final StringBuilder sql = new StringBuilder();

    ParsedExpression(Text text) {
        this.text = text;
        TOKEN.matcher(text.value())
                .results()
                .filter(token ->
                        !token.group().startsWith("--") && !token.group().matches("(?s)/\\*.+"))
                .forEach(tokens::add);
        boolean wantsOperand = true;
        for (int index = 0; index < tokens.size(); index++) {
            tokenByOffset.put(sql.length(), tokens.get(index));
            wantsOperand = append(index, wantsOperand);
            sql.append(' ');
        }
    }

    SqlNode tree(String subject) {
        try {
            return SqlParser.create(sql.toString(), CONFIG).parseExpression();
        } catch (SqlParseException e) {
            throw syntaxError(subject, e.getPos());
        }
    }

    /** The type that the whole text names. */
    SqlDataTypeSpec type() throws SqlParseException {
        SqlNode cast =
                SqlParser.create("cast(null as " + text.value() + "\n)", CONFIG).parseExpression();
        if (cast instanceof SqlCall call
                && call.getOperandList().get(call.getOperandList().size() - 1) instanceof SqlDataTypeSpec type) {
            return type;
        }
        throw new SqlParseException("not a type", SqlParserPos.ZERO, new int[0][], new String[0], null);
    }

    Span span(SqlNode node) {
        MatchResult token = tokenAt(node.getParserPosition());
        return text.spanAt(token == null ? 0 : token.start());
    }

    Name name(SqlIdentifier identifier, int part) {
        String name = identifier.names.get(part);
        boolean marked = !name.isEmpty() && (name.charAt(0) == BARE || name.charAt(0) == PARAMETER);
        return new Name(marked ? name.substring(1) : name, !marked, span(identifier));
    }

    static boolean isParameter(SqlIdentifier identifier) {
        return identifier.isSimple() && identifier.getSimple().indexOf(PARAMETER) == 0;
    }

    static String functionName(SqlCall call) {
        return call.getOperator().getName().replace(String.valueOf(BARE), "").toLowerCase(Locale.ROOT);
    }

    /** Appends a token, and tells whether an operand comes next. */
    private boolean append(int index, boolean wantsOperand) {
        MatchResult token = tokens.get(index);
        String word = word(index);
        if (token.group(2) == null) {
            sql.append(token.group());
            return token.group(3) != null && !word.equals(")") && !(word.equals("*") && wantsOperand);
        }
        if (word.startsWith(":")) {
            sql.append('"').append(PARAMETER).append(token.group().substring(1)).append('"');
            return false;
        }
        if (!wantsOperand || isSyntax(index)) {
            sql.append(token.group());
            return wantsOperand
                    ? PREFIXES.contains(word) || TRIM_WORDS.contains(word)
                    : BEFORE_AN_OPERAND.contains(word);
        }
        sql.append('"').append(BARE).append(token.group()).append('"');
        return false;
    }

    private boolean isSyntax(int index) {
        String word = word(index);
        String next = word(index + 1);
        String caller = word(index - 1).equals("(") ? word(index - 2) : "";
        if (word(index - 1).equals(".")) {
            return false;
        }
        return CONSTANTS.contains(word)
                || (PREFIXES.contains(word) && !next.matches("|[),=<>*/%]|<>|<=|>=|\\|\\||is|in"))
                || (LITERAL_TYPES.contains(word) && (next.startsWith("'") || next.equals("with")))
                || (SPECIAL_CALLS.contains(word) && next.equals("(") && !isPlainTrim(index))
                || UNIT_FIRST.contains(caller)
                || (caller.equals("trim") && TRIM_WORDS.contains(word))
                || (word.equals("from") && TRIM_WORDS.contains(word(index - 1)));
    }

    /** Whether this is {@code trim(text, characters)}, which has no special syntax. */
    private boolean isPlainTrim(int index) {
        int depth = 0;
        for (int at = index + 1; word(index).equals("trim") && at < tokens.size(); at++) {
            depth += word(at).equals("(") ? 1 : word(at).equals(")") ? -1 : 0;
            if (depth == 0 || (depth == 1 && word(at).equals(","))) {
                return depth == 1;
            }
        }
        return false;
    }

    private String word(int index) {
        return index < 0 || index >= tokens.size()
                ? ""
                : tokens.get(index).group().toLowerCase(Locale.ROOT);
    }

    private @Nullable MatchResult tokenAt(@Nullable SqlParserPos position) {
        if (position == null || position.getLineNum() < 1 || position.getColumnNum() < 1) {
            return null;
        }
        int offset = SqlParserUtil.lineColToIndex(sql.toString(), position.getLineNum(), position.getColumnNum());
        Map.Entry<Integer, MatchResult> entry = tokenByOffset.floorEntry(offset);
        return entry == null ? null : entry.getValue();
    }

    private InvalidFlowException syntaxError(String subject, @Nullable SqlParserPos position) {
        List<String> words =
                IntStream.range(0, tokens.size()).mapToObj(this::word).toList();
        MatchResult token = tokenAt(position);
        String hint = null;
        if (words.contains("'") || words.contains("\"")) {
            hint = "a quote is not closed";
        } else if (Collections.frequency(words, "(") != Collections.frequency(words, ")")) {
            hint = "its parentheses do not balance";
        } else if (words.contains("::")) {
            hint = "write a conversion as cast(x as type)";
        } else if (words.contains("==")) {
            hint = "equality is a single =";
        } else if (words.contains("$")) {
            hint = "a parameter is written :name in an expression";
        } else if (words.contains("interval")) {
            hint = "write an interval as interval '3' day, or as n * interval '1' day";
        } else if (words.contains("case") && !words.contains("end")) {
            hint = "a CASE needs its END";
        }
        return new InvalidFlowException(
                text.spanAt(token == null ? 0 : token.start()),
                Code.BAD_EXPRESSION,
                subject + " has an expression that cannot be read"
                        + (token == null ? "" : " at \"" + token.group() + "\""),
                hint != null ? hint : "text goes in 'single quotes', and a name with spaces in \"double quotes\"");
    }
}
