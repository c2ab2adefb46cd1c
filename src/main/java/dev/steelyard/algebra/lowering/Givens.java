package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.expression.Constants;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.flow.Text;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** Reads a setting that users write either as plain data, like {@code EU} or {@code 2024-01-31}, or as an expression. */
final class Givens {
    private static final Pattern EXPRESSION_OF_TEXT =
            Pattern.compile("(?s)'.*'|:[\\p{L}_][\\p{L}\\p{N}_]*(\\s*\\|\\|.*)?|'.*'\\s*\\|\\|.*");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP =
            Pattern.compile(DATE.pattern() + "[ T]\\d\\d:\\d\\d[\\d:.]*(?<zone>Z|[+-][\\d:]+)?");

    private Givens() {}

    /** Data of that type if it reads as such, with any {@code ${parameter}} filled in, and else an expression. */
    static RexNode of(String subject, Text written, DataType type, Constants constants) {
        if (Set.of("null", "Null", "NULL", "~").contains(written.source())) {
            return Literals.nullOf(type);
        }
        if (EXPRESSION_OF_TEXT.matcher(written.value()).matches()) {
            return expression(subject, written, constants);
        }
        String data = Parameters.inName(written, constants);
        try {
            RexNode value = Literals.parse(data, type.kind() == Kind.TEXT ? DataType.TEXT : type);
            // As text, a decimal keeps the digits that the type would round away.
            return type.kind() == Kind.DECIMAL ? Literals.text(data) : value;
        } catch (Misuse notData) {
            if (!data.matches("(?s).*[':(].*|(?i:current_|local).*")) {
                throw notData;
            }
            return expression(subject, written, constants);
        }
    }

    /** An expression, except that 2024-01-31 is a date and not a subtraction. */
    static RexNode of(String subject, Text written, Constants constants) {
        Matcher timestamp = TIMESTAMP.matcher(written.value());
        if (timestamp.matches()) {
            return Literals.parse(
                    written.value(), timestamp.group("zone") == null ? DataType.TIMESTAMP : DataType.TIMESTAMPTZ);
        }
        return DATE.matcher(written.value()).matches()
                ? Literals.parse(written.value(), DataType.DATE)
                : expression(subject, written, constants);
    }

    private static RexNode expression(String subject, Text written, Constants constants) {
        return Fallibility.guard(Translator.translate(written, subject, constants, Columns.NONE));
    }
}
