package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Expand;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Coercion;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Interval;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Numbers;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.ParsedExpression;
import dev.steelyard.flow.Reshaping;
import dev.steelyard.flow.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;

/** Lowers {@code series} and {@code unnest}, which make rows from values. */
final class Expansions {
    private static final Pattern SPOKEN_INTERVAL =
            Pattern.compile("(?i)([+-]?\\d+)\\s+(year|quarter|month|week|day|hour|minute|second)s?");
    private static final Pattern ARRAY_TYPE = Pattern.compile("(?i)(.+?)(\\[\\d*]| array(\\[\\d+])?)+");

    /** How a series moves: the sign of its increment, the increments that fit, and its value after so many. */
    private record Course(RexNode increment, RexNode steps, UnaryOperator<RexNode> after) {}

    private Expansions() {}

    /** Each value is worked out from the start, so that 31 January is followed by 29 February and then 31 March. */
    static Node series(Context context, Reshaping.Series series) {
        List<RexNode> ends = context.each(
                List.of(series.start(), series.stop()),
                end -> context.at(end.span(), () -> Givens.of(context.subject(), end, context.constants())));
        Kind kind = Coercion.common(ends).kind();
        if (!kind.isExact() && !kind.hasDate()) {
            throw new Misuse(
                    Code.TYPE_CLASH,
                    "runs through values of type " + Coercion.common(ends),
                    "give integers, decimals, dates or timestamps");
        }
        List<RexNode> bounds = Coercion.unify(ends);
        RexNode start = bounds.get(0);
        RexNode stop = bounds.get(1);
        Text increment = Objects.requireNonNullElseGet(
                series.increment(), () -> new Text("1", context.step().span()));
        Course course = context.at(
                increment.span(),
                () -> kind.hasDate()
                        ? byTime(context, start, stop, increment)
                        : byNumber(start, stop, context.constant(increment)));

        Node counted = Nodes.expand(
                context.step(),
                Nodes.oneRow(context.step()),
                Expand.COUNT,
                DataType.BIGINT,
                List.of(Casts.cast(course.steps(), DataType.BIGINT)),
                "position");
        Row row = new Row();
        row.add(series.as(), course.after().apply(counted.column(1)), "");
        Node values = row.over(context.step(), counted);
        if (course.steps() instanceof RexLiteral) {
            return values;
        }
        // The count of increments is truncated or rounded, so it may reach one value too far.
        RexNode rising = Comparisons.compare("at_most", values.column(0), stop);
        RexNode falling = Comparisons.compare("at_least", values.column(0), stop);
        return Nodes.filter(
                context.step(),
                values,
                Literals.exactValue(course.increment())
                        .map(size -> size.signum() > 0 ? rising : falling)
                        .orElseGet(() -> Rex.choose(
                                Comparisons.compare("greater", course.increment(), Literals.integer(0)),
                                rising,
                                falling)));
    }

    private static Course byNumber(RexNode start, RexNode stop, RexNode increment) {
        if (!Types.kind(moving(increment)).isExact()) {
            throw new Misuse(
                    Code.TYPE_CLASH, "has an increment of type " + Types.of(increment), "give an integer or a decimal");
        }
        DataType type = Coercion.common(List.of(start, stop, increment));
        List<BigDecimal> known = Stream.of(start, stop, increment)
                .flatMap(value -> Literals.exactValue(value).stream())
                .toList();
        RexNode steps = known.size() == 3
                ? Literals.parse(
                        known.get(1)
                                .subtract(known.get(0))
                                .divide(known.get(2), 0, RoundingMode.FLOOR)
                                .max(BigDecimal.ONE.negate())
                                .toPlainString(),
                        DataType.BIGINT)
                : Numbers.arithmetic("divide", Numbers.arithmetic("subtract", wide(stop), start), increment);
        return new Course(
                increment,
                steps,
                position -> Casts.cast(
                        Numbers.arithmetic(
                                "add",
                                start,
                                increment.equals(Literals.integer(1))
                                        ? position
                                        : Numbers.arithmetic("multiply", position, increment)),
                        type));
    }

    private static Course byTime(Context context, RexNode start, RexNode stop, Text increment) {
        Matcher spoken = SPOKEN_INTERVAL.matcher(increment.value());
        Interval interval;
        if (spoken.matches()) {
            interval = new Interval(
                    spoken.group(2).toLowerCase(Locale.ROOT), Literals.parse(spoken.group(1), DataType.INTEGER));
        } else {
            ParsedExpression parsed = new ParsedExpression(increment);
            interval = new Translator(parsed, context.subject(), context.constants(), Columns.NONE)
                    .interval(parsed.tree(context.subject()))
                    .orElseGet(() -> new Interval("day", context.constant(increment)));
        }
        return new Course(
                moving(interval.amount()),
                interval.countBetween(start, stop),
                position -> interval.times(position).addTo(start));
    }

    private static RexNode wide(RexNode number) {
        return Types.kind(number).isInteger() ? Casts.cast(number, DataType.BIGINT) : number;
    }

    private static RexNode moving(RexNode increment) {
        if (RexLiteral.isNullLiteral(increment)
                || Literals.exactValue(increment)
                        .filter(size -> size.signum() == 0)
                        .isPresent()) {
            throw new Misuse(
                    Code.BAD_VALUE, "has an increment that never reaches its stop", "leave it out to count in ones");
        }
        return increment;
    }

    static Node unnest(Context context, Node input, Reshaping.Unnest unnest) {
        ParsedExpression parsed = new ParsedExpression(unnest.array().text());
        if (parsed.tree(context.subject()) instanceof SqlCall list
                && list.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
            Translator translator = new Translator(parsed, context.subject(), context.constants(), Columns.NONE);
            return unnestListed(
                    context,
                    input,
                    unnest.array().name(),
                    context.each(list.getOperandList(), element -> translator.value(element, Columns.of(input))));
        }
        RexNode array = context.expression(unnest.array().text(), Columns.of(input));
        if (Types.kind(array) != Kind.ARRAY) {
            throw new InvalidFlowException(
                    unnest.array().text().span(),
                    Code.TYPE_CLASH,
                    context.subject() + " needs an array, and has a value of type " + Types.of(array),
                    "make one from a text, as in split(tags, ',')");
        }
        boolean splits = array instanceof RexCall call
                && Primitives.name(call.getOperator()).equals("split");
        Layers layers = new Layers(context.step(), input);
        List<RexNode> operands = (splits ? ((RexCall) array).getOperands() : List.of(array))
                .stream()
                        .map(operand -> operand instanceof RexLiteral ? operand : layers.column(operand, "list"))
                        .toList();
        Node expanded = Nodes.expand(
                context.step(),
                layers.node(),
                splits ? Expand.SPLIT : Expand.ARRAY,
                DataType.TEXT,
                operands,
                "element");
        Row row = Row.of(input);
        row.put(
                unnest.array().name(),
                Casts.cast(expanded.column(expanded.width() - 1), elementType(context, input, array)));
        return row.over(context.step(), expanded);
    }

    /** The elements of {@code array[a, b]} keep their type, as the array is never made. */
    private static Node unnestListed(Context context, Node input, Name name, List<RexNode> elements) {
        List<RexLiteral> positions = IntStream.rangeClosed(1, elements.size())
                .mapToObj(position -> Literals.text(String.valueOf(position)))
                .toList();
        Node paired = Pivots.paired(context.step(), input, positions);
        Row row = Row.of(input);
        row.put(name, Fallibility.guard(Pivots.chosen(paired.column(input.width()), positions, elements)));
        return row.over(context.step(), paired);
    }

    /** An array travels as text, so only its table knows what its elements are. */
    private static DataType elementType(Context context, Node input, RexNode array) {
        return Optional.of(array)
                .flatMap(value ->
                        value instanceof RexInputRef column ? Facts.origin(input, column.getIndex()) : Optional.empty())
                .map(origin -> ARRAY_TYPE.matcher(origin.column().nativeType()))
                .filter(Matcher::matches)
                .flatMap(type -> new Diagnostics()
                        .attempt(() -> context.type(
                                new Text(type.group(1), context.step().span()))))
                .filter(type -> type.kind().isSortable() && type.kind() != Kind.TEXT && type.kind() != Kind.BYTES)
                .orElse(DataType.TEXT);
    }
}
