package dev.steelyard.algebra.expression;

import dev.steelyard.algebra.expression.AggregateFunctions.Collector;
import dev.steelyard.algebra.expression.OrderedAggregate.Direction;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** The aggregates whose result depends on an order. The value itself breaks ties, so that every site gives the same. */
final class OrderedFunctions {
    static final List<String> JOINING = List.of("string_agg", "listagg", "group_concat");
    static final List<String> PERCENTILES = List.of("percentile_cont", "percentile_disc");
    static final List<String> NAMES = Stream.of(
                    JOINING, PERCENTILES, List.of("median", "min_by", "max_by", "arg_min", "arg_max"))
            .flatMap(List::stream)
            .toList();

    record Key(RexNode value, Direction direction) {
        static Key ascending(RexNode value) {
            return new Key(value, Direction.ASCENDING);
        }
    }

    private final Collector collector;

    OrderedFunctions(Collector collector) {
        this.collector = collector;
    }

    /** Puts the separator before each value and cuts the first one off, since databases want theirs as a literal. */
    RexNode join(RexNode value, RexNode separator, boolean distinct, List<Key> order) {
        if (!Rex.isConstant(separator)) {
            throw new Misuse(Code.BAD_VALUE, "joins values with a separator that is not a constant", null);
        }
        RexNode between = Literals.textValue(separator).isPresent()
                ? separator
                : Texts.call("coalesce", Casts.cast(separator, DataType.TEXT), Literals.text(""));
        RexNode item = Texts.concat(between, value);
        List<Key> keys = new ArrayList<>(order);
        if (distinct) {
            if (order.stream().anyMatch(key -> !key.value().equals(value) || Types.kind(value) != Kind.TEXT)) {
                throw new Misuse(
                        Code.UNSUPPORTED,
                        "joins DISTINCT values in an order other than that of their text",
                        "put a distinct step before it");
            }
            keys = List.of(new Key(
                    item, order.isEmpty() ? Direction.ASCENDING : order.get(0).direction()));
        } else if (order.stream().noneMatch(key -> key.value().equals(value))) {
            keys.add(Key.ascending(Types.kind(value).isSortable() ? value : item));
        }
        RexNode joined = collect(distinct ? "string_agg_distinct" : "string_agg", DataType.TEXT, List.of(item), keys);
        return Texts.after(joined, between);
    }

    /** The value of the row with the least or greatest key that is not NULL. */
    RexNode pick(RexNode value, RexNode key, boolean greatest) {
        RexNode first = collect(
                "first",
                Types.of(value),
                List.of(value),
                List.of(new Key(key, new Direction(greatest, false)), Key.ascending(value)));
        return Rex.onlyIf(Rex.test("greater", count(key), Literals.integer(0)), first);
    }

    RexNode discrete(RexNode fraction, Key key) {
        return ranked("percentile", checked(fraction), key);
    }

    /** Exact numbers are interpolated exactly. */
    RexNode continuous(RexNode written, Key key) {
        RexNode fraction = checked(written);
        RexNode number = Numbers.computable(key.value());
        Key order = new Key(number, key.direction());
        RexNode below = widened(ranked("percentile_below", fraction, order));
        RexNode above = widened(ranked("percentile_above", fraction, order));
        RexNode position = Numbers.arithmetic(
                "multiply", Numbers.arithmetic("subtract", count(number), Literals.integer(1)), fraction);
        RexNode part = Numbers.arithmetic("mod", position, Literals.integer(1));
        return Numbers.arithmetic(
                "add", below, Numbers.arithmetic("multiply", Numbers.arithmetic("subtract", above, below), part));
    }

    private RexNode ranked(String primitive, RexNode fraction, Key key) {
        Key nullsLast = new Key(key.value(), new Direction(key.direction().descending(), false));
        return collect(primitive, Types.of(key.value()), List.of(key.value(), fraction), List.of(nullsLast));
    }

    private RexNode count(RexNode value) {
        return collector.collect("count", DataType.BIGINT, List.of(value));
    }

    private RexNode collect(String primitive, DataType type, List<RexNode> arguments, List<Key> keys) {
        if (!keys.stream().allMatch(key -> Types.kind(key.value()).isSortable())) {
            throw Misuse.clash("orders an aggregate by values that have no order");
        }
        return collector.collect(
                new OrderedAggregate(
                                primitive, keys.stream().map(Key::direction).toList())
                        .name(),
                type,
                Stream.concat(arguments.stream(), keys.stream().map(Key::value)).toList());
    }

    private static RexNode widened(RexNode number) {
        DataType type = Types.of(number);
        return type.kind().isInteger() ? Casts.cast(number, DataType.decimal(type.wholeDigits(), 0)) : number;
    }

    private static RexNode checked(RexNode fraction) {
        return Literals.exactValue(fraction)
                .filter(known -> known.signum() >= 0 && known.compareTo(BigDecimal.ONE) <= 0)
                .map(known -> Literals.number(known, false))
                .orElseThrow(() ->
                        new Misuse(Code.BAD_VALUE, "asks for a percentile that is not a constant from 0 to 1", null));
    }
}
