package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Numbers;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.WindowFunction;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.ParsedExpression;
import dev.steelyard.flow.Step;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the window functions of one step or SELECT, each to a column of its layers. Where a result depends on the order
 * of rows that tie, as that of {@code lag} does, the input's other columns decide.
 */
final class Windows {
    private final Layers layers;
    private final Node input;

    /** What keeps the rows for one value of an outer query apart from the rest. */
    private final List<RexNode> apart;

    private final Set<List<Object>> orders = new HashSet<>();

    private Windows(Step step, Node input, List<RexNode> apart) {
        this.layers = new Layers(step, input);
        this.input = input;
        this.apart = apart;
    }

    /**
     * Runs a lowering that may have windows. Two orders could number identical rows as (1, 3) and (2, 4) at one site, and as
     * (1, 4) and (2, 3) at another, so if there are two, it runs again over rows that have been told apart.
     */
    static <T> T over(Context context, Node input, List<RexNode> apart, Function<Windows, T> lowering) {
        int effects = context.effects().size();
        Windows windows = new Windows(context.step(), input, apart);
        T result = lowering.apply(windows);
        if (windows.orders.size() < 2 || Facts.isKey(input, input.all())) {
            return result;
        }
        context.effects().subList(effects, context.effects().size()).clear();
        Node numbered =
                Nodes.append(context.step(), input, Window.whole(List.of()).rowNumber(), "twin");
        return lowering.apply(new Windows(context.step(), numbered, apart));
    }

    Layers layers() {
        return layers;
    }

    /** The scope, with windows too. */
    Scope scope(Scope columns, List<SqlWindow> declared) {
        return new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                return columns.column(qualifier, name);
            }

            @Override
            public Optional<RexNode> resolve(SqlCall call, Translator translator) {
                return call.getKind() == SqlKind.OVER
                        ? Optional.of(lower(call, translator, this, declared))
                        : columns.resolve(call, translator);
            }
        };
    }

    private RexNode lower(SqlCall over, Translator translator, Scope scope, List<SqlWindow> declared) {
        Window written = new WindowReader(translator, scope, declared).read(over.operand(1));
        Window window = new Window(
                Stream.concat(apart.stream(), written.partition().stream().map(this::computedFirst))
                        .toList(),
                written.order().stream()
                        .map(key -> new RexFieldCollation(computedFirst(key.left), key.right))
                        .toList(),
                written.rows(),
                written.start(),
                written.end());
        SqlCall treated = over.operand(0);
        boolean ignoresNulls = treated.getKind() == SqlKind.IGNORE_NULLS;
        SqlCall call = ignoresNulls || treated.getKind() == SqlKind.RESPECT_NULLS ? treated.operand(0) : treated;
        Optional<WindowFunction> function = WindowFunction.named(ParsedExpression.functionName(call));
        if (ignoresNulls && function.filter(WindowFunction::picksARow).isEmpty()) {
            throw new Misuse(Code.BAD_EXPRESSION, "has IGNORE NULLS after a function that picks no row", "remove it");
        }
        if (function.isPresent()) {
            function.get().checkArguments(call.operandCount());
            List<RexNode> arguments = call.getOperandList().stream()
                    .map(operand -> Fallibility.guard(translator.value(operand, scope)))
                    .toList();
            return function(
                    function.get(),
                    function.get().label() + (ignoresNulls ? "_ignoring_nulls" : ""),
                    arguments,
                    window);
        }
        if (!Translator.isAggregate(call)) {
            translator.value(call, scope);
            throw new Misuse(
                    Code.BAD_EXPRESSION,
                    "has OVER after a function that is neither an aggregate nor a window function",
                    null);
        }
        return translator.value(call, aggregating(scope, window));
    }

    /** The engine partitions and sorts by no expression that can raise an error or call Java, but by a column that holds one. */
    private RexNode computedFirst(RexNode key) {
        return Fallibility.canFail(key) ? layers.column(key, "window_key") : key;
    }

    private Scope aggregating(Scope rows, Window window) {
        Window framed = window.isWhole() || (window.order().isEmpty() && !window.rows())
                ? Window.whole(window.partition())
                : window.rows() ? untied(window) : window;
        return new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                return rows.column(qualifier, name);
            }

            @Override
            public Optional<Grouping> grouping() {
                return Optional.of(new Grouping(
                        rows,
                        (primitive, type, arguments) -> layers.column(
                                framed.aggregate(
                                        primitive,
                                        type,
                                        arguments.stream()
                                                .map(Fallibility::guard)
                                                .toList()),
                                primitive)));
            }
        };
    }

    private RexNode function(WindowFunction function, String primitive, List<RexNode> arguments, Window window) {
        Window unframed = Window.ordered(window.partition(), window.order());
        return switch (function) {
            case ROW_NUMBER -> layers.column(untied(unframed).rowNumber(), "row_position");
            case RANK, DENSE_RANK -> rank(primitive, unframed);
            // Databases give these to different numbers of digits, so they are worked out from counts.
            case PERCENT_RANK -> {
                RexNode others = lessOne(count(Window.whole(window.partition())));
                yield Rex.choose(
                        Comparisons.compare("greater", others, Literals.integer(0)),
                        share(lessOne(rank("rank", unframed)), others),
                        Casts.cast(Literals.integer(0), DataType.DOUBLE));
            }
            case CUME_DIST -> share(count(unframed), count(Window.whole(window.partition())));
            case NTILE ->
                layers.column(
                        untied(unframed).call(primitive, DataType.BIGINT, List.of(constant(arguments.get(0), 1))),
                        primitive);
            case LAG, LEAD -> neighbour(primitive, arguments, unframed);
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> pick(function, primitive, arguments, window);
        };
    }

    private RexNode rank(String primitive, Window window) {
        return window.order().isEmpty()
                ? Casts.cast(Literals.integer(1), DataType.BIGINT)
                : layers.column(window.call(primitive, DataType.BIGINT, List.of()), primitive);
    }

    private RexNode count(Window window) {
        return layers.column(window.aggregate("count", DataType.BIGINT, List.of()), "row_count");
    }

    /** The default is applied outside the window, since some databases take none or only a constant. */
    private RexNode neighbour(String primitive, List<RexNode> arguments, Window window) {
        RexNode distance = arguments.size() > 1 ? constant(arguments.get(1), 0) : Literals.integer(1);
        RexNode value = arguments.get(0);
        if (distance.equals(Literals.integer(0))) {
            return value;
        }
        Window ordered = untied(window);
        RexNode found = layers.column(ordered.call(primitive, Types.of(value), List.of(value, distance)), primitive);
        if (arguments.size() < 3) {
            return found;
        }
        RexNode exists = primitive.endsWith("_nulls")
                ? found
                : layers.column(
                        ordered.call(primitive, DataType.INTEGER, List.of(Literals.integer(1), distance)), "found");
        return Comparisons.caseOf(List.of(Rex.test("is_null", exists)), List.of(arguments.get(2), found));
    }

    /** A RANGE that stops at the current row takes in the rows that tie with it, and breaking their ties would leave some out. */
    private RexNode pick(WindowFunction function, String primitive, List<RexNode> given, Window window) {
        List<RexNode> arguments = given.size() == 1 ? given : List.of(given.get(0), constant(given.get(1), 1));
        Function<Window, RexNode> within = frame ->
                layers.column(untied(frame).call(primitive, Types.of(arguments.get(0)), arguments), function.label());
        if (window.rows() || window.isWhole()) {
            return within.apply(window);
        }
        if (window.hasOffset() || !(window.start().isUnbounded() && window.end().isCurrentRow())) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "uses " + function.label()
                            + " over a RANGE that moves its start, which is not supported in this release",
                    "use ROWS");
        }
        Window whole = Window.whole(window.partition()).by(window.order());
        boolean ignoresNulls = primitive.endsWith("_nulls");
        if (function == WindowFunction.LAST_VALUE) {
            List<RexNode> peers = Stream.concat(
                            window.partition().stream(), window.order().stream().map(key -> key.left))
                    .toList();
            if (!ignoresNulls) {
                return within.apply(Window.whole(peers));
            }
            RexNode lastPeer = within.apply(Window.whole(peers));
            return Comparisons.coalesce(
                    List.of(lastPeer, within.apply(window.framed(true, window.start(), window.end()))));
        }
        if (function == WindowFunction.FIRST_VALUE && !ignoresNulls) {
            return within.apply(window);
        }
        RexNode seen = layers.column(
                window.aggregate("count", DataType.BIGINT, ignoresNulls ? arguments.subList(0, 1) : List.of()), "seen");
        return Rex.onlyIf(
                Comparisons.compare("at_least", seen, arguments.size() > 1 ? arguments.get(1) : Literals.integer(1)),
                within.apply(whole));
    }

    private Window untied(Window window) {
        ImmutableBitSet decided = ImmutableBitSet.of(Stream.concat(
                                window.partition().stream(),
                                window.order().stream().map(key -> key.left))
                        .flatMap(key ->
                                key instanceof RexInputRef column ? Stream.of(column.getIndex()) : Stream.empty())
                        .toList())
                .intersect(input.all());
        List<RexFieldCollation> order = new ArrayList<>(window.order());
        for (int column : input.all().except(decided)) {
            if (!order.isEmpty() && Facts.isKey(input, decided)) {
                break;
            }
            if (input.type(column).kind().isSortable()) {
                order.add(Window.key(input.column(column), false, false));
                decided = decided.set(column);
            }
        }
        // Some databases number no rows without an order.
        if (order.isEmpty() && !window.partition().isEmpty()) {
            order.add(Window.key(window.partition().get(0), false, false));
        }
        orders.add(List.of(window.partition(), order, depth(layers.node())));
        return window.by(order);
    }

    /** The node that the next window is computed over. Windows over different ones are sorted apart. */
    private static Node depth(Node top) {
        return top.rel() instanceof Project project && project.containsOver() ? top.input() : top;
    }

    private static RexNode constant(RexNode count, int least) {
        if (!Types.kind(count).isInteger()
                || Literals.exactValue(count)
                        .filter(value -> value.compareTo(BigDecimal.valueOf(least)) >= 0)
                        .isEmpty()) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "gives a window function a count that is not a constant of " + least + " or more",
                    "give a whole number, or an integer :parameter");
        }
        return Casts.cast(count, DataType.INTEGER);
    }

    private static RexNode lessOne(RexNode count) {
        return Numbers.arithmetic("subtract", count, Literals.integer(1));
    }

    private static RexNode share(RexNode part, RexNode whole) {
        return Numbers.arithmetic("divide", Casts.cast(part, DataType.DOUBLE), Casts.cast(whole, DataType.DOUBLE));
    }
}
