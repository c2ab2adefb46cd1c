package dev.steelyard.algebra.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** The language's functions by name, each defined once in terms of primitives. */
final class ScalarFunctions {
    private static final int MANY = Integer.MAX_VALUE;

    private record Definition(int fewest, int most, Function<Arguments, RexNode> lower) {}

    private static final Map<String, Definition> BY_NAME = new TreeMap<>();

    static {
        define("coalesce nvl ifnull", 1, MANY, call -> Comparisons.coalesce(call.all()));
        define("nullif", 2, 2, call -> Comparisons.nullIf(call.any(0), call.any(1)));
        define(
                "iif if",
                3,
                3,
                call -> Comparisons.caseOf(call.all().subList(0, 1), call.all().subList(1, 3)));
        define("decode", 3, MANY, call -> Comparisons.decode(call.all()));
        define("greatest", 2, MANY, call -> Comparisons.extreme("at_least", call.all()));
        define("least", 2, MANY, call -> Comparisons.extreme("at_most", call.all()));

        define("abs", 1, 1, call -> Numbers.abs(call.any(0)));
        define("sign", 1, 1, call -> Numbers.sign(call.any(0)));
        define("mod", 2, 2, call -> Numbers.arithmetic("mod", call.any(0), call.any(1)));
        define("floor", 1, 1, call -> Numbers.whole("floor", call.any(0)));
        define("ceil ceiling", 1, 1, call -> Numbers.whole("ceil", call.any(0)));
        define("round", 1, 2, call -> Numbers.round("round", call.any(0), call.integer(1, 0)));
        define("truncate trunc", 1, 2, call -> Numbers.round("truncate", call.any(0), call.integer(1, 0)));
        define("sqrt exp ln log10", 1, 1, ScalarFunctions::floating);
        define("power", 2, 2, ScalarFunctions::floating);

        define("upper lower md5", 1, 1, call -> Texts.call(call.function(), call.text(0)));
        define("length char_length character_length", 1, 1, call -> Texts.length(call.text(0)));
        define("trim ltrim rtrim", 1, 2, call -> Texts.call(call.function(), call.text(0), call.text(1, " ")));
        define("substring substr", 2, 3, Texts::substring);
        define("left", 2, 2, call -> Texts.left(call.text(0), call.integer(1)));
        define("right", 2, 2, call -> Texts.right(call.text(0), call.integer(1)));
        define("lpad", 2, 3, call -> Texts.pad(call, true));
        define("rpad", 2, 3, call -> Texts.pad(call, false));
        define("repeat", 2, 2, call -> Texts.repeat(call.text(0), call.integer(1)));
        define("replace", 3, 3, call -> Texts.call("replace", call.text(0), call.text(1), call.text(2)));
        define("position", 2, 2, call -> Rex.call("position", DataType.INTEGER, call.text(0), call.text(1)));
        define("strpos", 2, 2, call -> Rex.call("position", DataType.INTEGER, call.text(1), call.text(0)));
        define("starts_with ends_with", 2, 2, call -> Rex.test(call.function(), call.text(0), call.text(1)));
        define("concat", 1, MANY, Texts::concatSkippingNulls);
        define("concat_ws", 2, MANY, Texts::concatWithSeparator);
        define("split_part", 3, 3, Texts::splitPart);

        define("year quarter month week hour minute second", 1, 1, call -> Times.extract(call.function(), call.any(0)));
        define("day dayofmonth", 1, 1, call -> Times.extract("day", call.any(0)));
        define("dayofweek", 1, 1, call -> Times.extract("dow", call.any(0)));
        define("dayofyear", 1, 1, call -> Times.extract("doy", call.any(0)));
        define("date_trunc", 2, 2, call -> Times.truncate(call.constantText(0).toLowerCase(Locale.ROOT), call.any(1)));
        define("add_months", 2, 2, call -> Times.add("month", call.any(1), call.any(0)));
        define("last_day", 1, 1, call -> Times.lastDay(call.any(0)));
    }

    private ScalarFunctions() {}

    static Set<String> names() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    static RexNode call(String name, List<RexNode> arguments) {
        Definition definition = requireNonNull(BY_NAME.get(name));
        if (arguments.size() < definition.fewest() || arguments.size() > definition.most()) {
            String more = definition.most() == MANY ? " or more" : " or " + definition.most();
            throw new Misuse(
                    Code.BAD_EXPRESSION,
                    "calls " + name + " with the wrong number of arguments, " + arguments.size(),
                    "it takes " + definition.fewest() + (definition.most() == definition.fewest() ? "" : more));
        }
        return definition.lower().apply(new Arguments(name, arguments));
    }

    private static RexNode floating(Arguments call) {
        return Rex.call(
                call.function(),
                DataType.DOUBLE,
                call.all().stream().map(Numbers::asDouble).toList());
    }

    private static void define(String names, int fewest, int most, Function<Arguments, RexNode> lower) {
        Splitter.on(' ').split(names).forEach(name -> BY_NAME.put(name, new Definition(fewest, most, lower)));
    }
}
