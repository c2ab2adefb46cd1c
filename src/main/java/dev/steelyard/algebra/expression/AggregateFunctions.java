package dev.steelyard.algebra.expression;

import com.google.common.base.Splitter;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** The language's aggregates, each defined once in terms of primitive ones. */
public final class AggregateFunctions {
    /** A sum is taken to have fewer than ten billion terms. */
    private static final int ROW_COUNT_DIGITS = 10;

    static final List<String> NAMES = Stream.concat(
                    Splitter.on(' ')
                            .splitToStream(
                                    "count count_if sum avg min max any_value bool_and bool_or every"
                                            + " stddev stddev_samp stddev_pop variance var_samp var_pop covar_pop covar_samp corr"),
                    OrderedFunctions.NAMES.stream())
            .toList();

    /** Takes a primitive aggregate of expressions over the input, and gives the column that holds its result. */
    @FunctionalInterface
    public interface Collector {
        RexNode collect(String primitive, DataType type, List<RexNode> arguments);
    }

    private AggregateFunctions() {}

    static RexNode call(String name, boolean distinct, RexNode value, Collector collector) {
        String suffix = distinct ? "_distinct" : "";
        return switch (name) {
            case "count" -> collector.collect("count" + suffix, DataType.BIGINT, List.of(value));
            case "count_if" ->
                collector.collect(
                        "count",
                        DataType.BIGINT,
                        List.of(Rex.onlyIf(Comparisons.condition(value), Literals.integer(1))));
            case "any_value" -> extreme("min", value, collector);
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

    /** Of the rows that have both values. A correlation with a value that never varies is NULL. */
    static RexNode paired(String name, RexNode first, RexNode second, Collector collector) {
        RexNode x = Numbers.asDouble(first);
        RexNode y = Numbers.asDouble(second);
        if (!name.equals("corr")) {
            return collector.collect(name, DataType.DOUBLE, List.of(x, y));
        }
        RexNode spread = Numbers.arithmetic(
                "multiply",
                call("stddev_pop", false, Rex.onlyIf(Rex.test("is_not_null", y), x), collector),
                call("stddev_pop", false, Rex.onlyIf(Rex.test("is_not_null", x), y), collector));
        return Numbers.arithmetic(
                "divide", paired("covar_pop", x, y, collector), Comparisons.nullIf(spread, Literals.integer(0)));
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
