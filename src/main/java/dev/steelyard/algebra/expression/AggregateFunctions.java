package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** The language's aggregates, each defined once in terms of primitive ones. */
public final class AggregateFunctions {
    /** A sum is taken to have fewer than ten billion terms. */
    private static final int ROW_COUNT_DIGITS = 10;

    static final List<String> NAMES = List.of(
            "count",
            "sum",
            "avg",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "every",
            "stddev",
            "stddev_samp",
            "stddev_pop",
            "variance",
            "var_samp",
            "var_pop");

    /** Takes a primitive aggregate of expressions over the input, and gives the column that holds its result. */
    @FunctionalInterface
    public interface Collector {
        RexNode collect(String primitive, DataType type, List<RexNode> arguments);
    }

    private AggregateFunctions() {}

    static RexNode call(String name, boolean distinct, RexNode value, Collector collector) {
        String suffix = distinct ? "_distinct" : "";
        if (distinct && (name.startsWith("stddev") || name.startsWith("var"))) {
            throw new Misuse(Code.UNSUPPORTED, "uses DISTINCT in " + name, "put a distinct step before it");
        }
        return switch (name) {
            case "count" -> collector.collect("count" + suffix, DataType.BIGINT, List.of(value));
            case "sum" -> sum(suffix, Numbers.computable(value), collector);
            case "avg" -> average(suffix, Numbers.computable(value), collector);
            case "min", "max" -> extreme(name, value, collector);
            case "bool_and", "every" -> extreme("min", Comparisons.condition(value), collector);
            case "bool_or" -> extreme("max", Comparisons.condition(value), collector);
            default -> {
                String primitive = name.equals("stddev") ? "stddev_samp" : name.equals("variance") ? "var_samp" : name;
                yield collector.collect(primitive, DataType.DOUBLE, List.of(Numbers.asDouble(value)));
            }
        };
    }

    private static RexNode sum(String suffix, RexNode number, Collector collector) {
        DataType type = Types.of(number);
        DataType total = type.kind().isInteger()
                ? DataType.BIGINT
                : type.kind() == Kind.DECIMAL ? DataType.decimal(DataType.MAX_DIGITS, type.scale()) : type;
        RexNode sum = collector.collect("sum" + suffix, total, List.of(number));
        // The cast makes a database with longer decimals fail too.
        return type.precision() + ROW_COUNT_DIGITS > DataType.MAX_DIGITS ? Rex.call("cast", total, sum) : sum;
    }

    /** A sum over no values is NULL, so the count of 0 is never divided by. */
    private static RexNode average(String suffix, RexNode number, Collector collector) {
        RexNode summable = Types.kind(number) == Kind.BIGINT ? Casts.cast(number, DataType.decimal(19, 0)) : number;
        RexNode sum = sum(suffix, summable, collector);
        RexNode count = collector.collect("count" + suffix, DataType.BIGINT, List.of(number));
        return Types.kind(number).isFloating()
                ? Numbers.arithmetic("divide", sum, count)
                : Numbers.quotient(sum, count);
    }

    private static RexNode extreme(String name, RexNode value, Collector collector) {
        if (!Types.kind(value).isSortable()) {
            throw Misuse.clash("takes the " + name + " of values that have no order");
        }
        return collector.collect(name, Types.of(value), List.of(value));
    }
}
