package dev.steelyard.algebra.expression;

import dev.steelyard.algebra.expression.AggregateFunctions.Collector;
import dev.steelyard.algebra.expression.OrderedAggregate.Direction;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.ParsedExpression;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate, taken out of the FILTER and WITHIN GROUP around it. */
record AggregateSyntax(
        SqlCall call, List<SqlNode> arguments, @Nullable SqlNode filter, List<SqlNode> order) {
    static AggregateSyntax of(SqlCall written) {
        if (written.getKind() == SqlKind.FILTER || written.getKind() == SqlKind.WITHIN_GROUP) {
            AggregateSyntax inner = of(written.operand(0));
            return written.getKind() == SqlKind.FILTER
                    ? new AggregateSyntax(inner.call, inner.arguments, written.operand(1), inner.order)
                    : new AggregateSyntax(inner.call, inner.arguments, inner.filter, written.<SqlNodeList>operand(1));
        }
        List<SqlNode> arguments = new ArrayList<>();
        List<SqlNode> order = new ArrayList<>();
        for (SqlNode operand : written.getOperandList()) {
            if (operand instanceof SqlNodeList keys) {
                order.addAll(keys);
            } else {
                arguments.add(operand.getKind() == SqlKind.SEPARATOR ? ((SqlCall) operand).operand(0) : operand);
            }
        }
        return new AggregateSyntax(written, arguments, null, order);
    }

    String name() {
        return ParsedExpression.functionName(call);
    }

    void checkForAWindow() {
        if (OrderedFunctions.NAMES.contains(name()) || name().matches("corr|covar_.*")) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "uses " + name() + " over a window, which is not supported in this release",
                    "compute it in an aggregate step, and fetch it with a lookup");
        }
    }

    /** A row that the filter or the condition leaves out becomes NULLs, which aggregates skip, and nothing is computed for it. */
    RexNode lower(Function<SqlNode, RexNode> rows, RexNode among, Collector collector) {
        String name = name();
        check(name);
        boolean allRows = name.equals("count") && arguments.get(0) instanceof SqlIdentifier star && star.isStar();
        if (allRows && filter == null && among.equals(Rex.TRUE)) {
            return collector.collect("count", DataType.BIGINT, List.of());
        }
        Optional<RexNode> condition = Optional.ofNullable(filter).map(rows).map(Comparisons::condition);
        UnaryOperator<RexNode> filtered = value -> {
            RexNode passed = condition.map(kept -> Rex.onlyIf(kept, value)).orElse(value);
            return among.equals(Rex.TRUE) ? passed : Rex.onlyIf(among, passed);
        };
        Function<SqlNode, RexNode> kept = rows.andThen(filtered);
        List<OrderedFunctions.Key> keys =
                order.stream().map(key -> key(key, kept)).toList();
        OrderedFunctions ordered = new OrderedFunctions(collector);
        if (OrderedFunctions.PERCENTILES.contains(name)) {
            RexNode fraction = rows.apply(arguments.get(0));
            return name.endsWith("disc")
                    ? ordered.discrete(fraction, keys.get(0))
                    : ordered.continuous(fraction, keys.get(0));
        }
        RexNode value = allRows ? filtered.apply(Literals.integer(1)) : kept.apply(arguments.get(0));
        if (OrderedFunctions.JOINING.contains(name)) {
            return ordered.join(
                    value,
                    arguments.size() > 1 ? rows.apply(arguments.get(1)) : Literals.text(","),
                    isDistinct(),
                    keys);
        }
        return switch (name) {
            case "median" ->
                ordered.continuous(
                        Literals.number(new BigDecimal("0.5"), false), OrderedFunctions.Key.ascending(value));
            case "min_by", "arg_min", "max_by", "arg_max" ->
                ordered.pick(value, kept.apply(arguments.get(1)), name.contains("max"));
            case "corr", "covar_pop", "covar_samp" ->
                AggregateFunctions.paired(name, value, kept.apply(arguments.get(1)), collector);
            default -> AggregateFunctions.call(name, isDistinct(), value, collector);
        };
    }

    private void check(String name) {
        boolean joining = OrderedFunctions.JOINING.contains(name);
        int fewest = name.matches("m.._by|arg_.*|corr|covar_.*") ? 2 : 1;
        if (!AggregateFunctions.NAMES.contains(name)
                || arguments.size() < fewest
                || arguments.size() > (joining ? 2 : fewest)) {
            throw new Misuse(
                    Code.BAD_EXPRESSION,
                    "needs an aggregate with " + (fewest == 1 ? "one argument" : "two arguments") + " here",
                    fewest == 1 ? "such as sum(amount) or count(*)" : null);
        }
        if (OrderedFunctions.PERCENTILES.contains(name) && order.size() != 1) {
            throw new Misuse(
                    Code.BAD_EXPRESSION,
                    "calls " + name + " without one value to order by",
                    "write " + name + "(0.9) within group (order by x)");
        }
        if (!order.isEmpty() && !joining && !OrderedFunctions.PERCENTILES.contains(name)) {
            throw new Misuse(Code.BAD_EXPRESSION, "gives an order to " + name + ", which takes none", null);
        }
        if (isDistinct() && !joining && !name.matches("count|sum|avg|min|max|bool_.*|every|any_value")) {
            throw new Misuse(Code.UNSUPPORTED, "uses DISTINCT in " + name, "put a distinct step before it");
        }
    }

    private boolean isDistinct() {
        SqlLiteral quantifier = call.getFunctionQuantifier();
        return quantifier != null && "DISTINCT".equals(quantifier.toValue());
    }

    private static OrderedFunctions.Key key(SqlNode written, Function<SqlNode, RexNode> values) {
        SqlKind kind = written.getKind();
        if (kind != SqlKind.DESCENDING && kind != SqlKind.NULLS_FIRST && kind != SqlKind.NULLS_LAST) {
            return OrderedFunctions.Key.ascending(values.apply(written));
        }
        OrderedFunctions.Key inner = key(((SqlCall) written).operand(0), values);
        return new OrderedFunctions.Key(
                inner.value(),
                new Direction(
                        kind == SqlKind.DESCENDING || inner.direction().descending(), kind != SqlKind.NULLS_LAST));
    }
}
