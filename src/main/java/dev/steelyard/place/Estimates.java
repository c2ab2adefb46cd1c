package dev.steelyard.place;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Expand;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates rows and bytes from the catalogs' statistics, and from stated defaults where there are none. */
public final class Estimates {
    private static final double UNKNOWN_ROWS = 100_000;
    private static final double UNKNOWN_GROUPS = 200;
    private static final double UNKNOWN_SERIES = 1000;
    private static final double UNKNOWN_ELEMENTS = 4;
    private static final double EQUALITY_SHARE = 0.1;
    private static final double RANGE_SHARE = 1 / 3.0;
    private static final double OTHER_SHARE = 0.25;
    private static final double REJECTED_SHARE = 0.001;
    private static final double TEXT_BYTES = 24;

    private final Map<Node, Estimate> estimates = new HashMap<>();
    private final Map<String, Node> inputsOfEffects = new HashMap<>();

    /** Has the last word on each node's rows. It is asked once for each node, inputs first. */
    @FunctionalInterface
    public interface Correction {
        double rows(Node node, double estimated);
    }

    Estimates(Graph graph) {
        this(graph, (node, estimated) -> estimated);
    }

    Estimates(Graph graph, Correction correction) {
        graph.changes().forEach(change -> inputsOfEffects.put(change.step().id(), change.input()));
        for (Node node : graph.nodes()) {
            Estimate estimate = estimate(node);
            double rows = correction.rows(node, node.expectedRows().orElse(estimate.rows()));
            estimates.put(node, estimate.withRows(rows));
        }
    }

    public Estimate of(Node node) {
        return requireNonNull(estimates.get(node));
    }

    private Estimate estimate(Node node) {
        RelNode rel = node.rel();
        if (rel instanceof Scan scan) {
            Node taken = inputsOfEffects.get(node.step().id());
            return scan.source() instanceof Source.OfEffect && taken != null
                    ? unknown(node, of(taken).rows())
                    : scan(node, scan);
        }
        if (rel instanceof Values values) {
            return unknown(node, values.getTuples().size());
        }
        Estimate input = of(node.input());
        if (rel instanceof Filter filter) {
            if (splitsOffRejects(node, filter.getCondition())) {
                return input.withRows(input.rows()
                        * (filter.getCondition().isA(SqlKind.IS_NULL) ? 1 - REJECTED_SHARE : REJECTED_SHARE));
            }
            return input.withRows(input.rows() * share(filter.getCondition(), input));
        }
        if (rel instanceof Project project) {
            return derived(node, input.rows(), input, project.getProjects());
        }
        if (rel instanceof Expand expand) {
            RexNode operand = expand.generator().getOperands().get(0);
            double each = Types.kind(operand).isInteger()
                    ? Literals.exactValue(operand)
                            .map(last -> last.doubleValue() + 1)
                            .orElse(UNKNOWN_SERIES)
                    : UNKNOWN_ELEMENTS;
            return derived(node, input.rows() * each, input, node.input().columns());
        }
        if (rel instanceof Join join) {
            return join(node, join.getJoinType(), input, of(node.inputs().get(1)));
        }
        if (rel instanceof Aggregate aggregate) {
            List<RexNode> keys = aggregate.getGroupSet().asList().stream()
                    .map(node.input()::column)
                    .toList();
            double groups = keys.stream()
                    .mapToDouble(key -> input.distinct(key).orElse(groups(input)))
                    .reduce(1, (a, b) -> a * b);
            return derived(node, keys.isEmpty() ? 1 : Math.min(input.rows(), groups), input, keys);
        }
        if (rel instanceof Sort sort && sort.fetch != null) {
            return input.withRows(Math.min(
                    input.rows(), Literals.exactValue(sort.fetch).orElseThrow().doubleValue()));
        }
        return input.withRows(
                node.inputs().stream().mapToDouble(branch -> of(branch).rows()).sum());
    }

    private static Estimate scan(Node node, Scan scan) {
        double rows = scan.table().map(Table::rows).filter(known -> known >= 0).orElse(UNKNOWN_ROWS);
        List<Double> distinct = new ArrayList<>();
        List<Double> bytes = new ArrayList<>();
        for (Column column : scan.source().columns()) {
            distinct.add(
                    Facts.isUnique(node, ImmutableBitSet.of(distinct.size()))
                            ? rows
                            : column.statistics().distinctValues());
            bytes.add(
                    column.statistics().averageBytes() > 0 ? column.statistics().averageBytes() : bytes(column.type()));
        }
        return new Estimate(rows, distinct, bytes);
    }

    private static Estimate join(Node node, JoinRelType type, Estimate left, Estimate right) {
        Equalities keys = Equalities.of(node);
        Estimate both = new Estimate(
                left.rows() * right.rows(),
                Stream.concat(left.distinct().stream(), right.distinct().stream())
                        .toList(),
                Stream.concat(left.bytes().stream(), right.bytes().stream()).toList());
        // Without statistics, the smaller side is taken to hold the key that the larger one refers to.
        double guess = Math.min(left.rows(), right.rows());
        double values = Math.max(domain(left, keys.left(), guess), domain(right, keys.right(), guess));
        double matches = both.rows() / Math.max(1, values) * share(Rex.and(keys.rest()), both);
        if (Facts.isUnique(node.inputs().get(1), keys.columns(1))) {
            matches = Math.min(matches, left.rows());
        }
        return switch (type) {
            case SEMI -> left.withRows(Math.min(left.rows(), matches));
            case ANTI -> left.withRows(Math.max(left.rows() * EQUALITY_SHARE, left.rows() - matches));
            default ->
                both.withRows(Math.max(
                        matches,
                        Math.max(
                                type.generatesNullsOnRight() ? left.rows() : 0,
                                type.generatesNullsOnLeft() ? right.rows() : 0)));
        };
    }

    /** How many key values there are before filters, which thin the rows out but leave their keys as spread as before. */
    private static double domain(Estimate side, List<RexNode> keys, double guess) {
        double product = 1;
        double largest = side.rows();
        for (RexNode key : keys) {
            double known = key instanceof RexInputRef column ? side.distinct().get(column.getIndex()) : 0;
            product *= known > 0 ? known : guess;
            largest = Math.max(largest, known);
        }
        return Math.min(product, largest);
    }

    private static double share(RexNode condition, Estimate rows) {
        if (!(condition instanceof RexCall call)) {
            return condition.isAlwaysFalse() ? 0 : condition.isAlwaysTrue() ? 1 : 0.5;
        }
        List<RexNode> operands = call.getOperands();
        double each = operands.stream()
                .flatMapToDouble(operand -> rows.distinct(operand).stream())
                .map(values -> 1 / values)
                .min()
                .orElse(EQUALITY_SHARE);
        return switch (Primitives.name(call.getOperator())) {
            case "and" ->
                operands.stream().mapToDouble(operand -> share(operand, rows)).reduce(1, (a, b) -> a * b);
            case "or" ->
                1
                        - operands.stream()
                                .mapToDouble(operand -> 1 - share(operand, rows))
                                .reduce(1, (a, b) -> a * b);
            case "not", "is_not_true" -> 1 - share(operands.get(0), rows);
            case "equals", "is_not_distinct_from" -> each;
            case "not_equals", "is_distinct_from" -> Math.max(EQUALITY_SHARE, 1 - each);
            case "in" -> Math.min(1, each * (operands.size() - 1));
            case "less", "at_most", "greater", "at_least" -> RANGE_SHARE;
            case "is_null" -> EQUALITY_SHARE;
            case "is_not_null" -> 1 - EQUALITY_SHARE;
            default -> OTHER_SHARE;
        };
    }

    private static double groups(Estimate input) {
        return Math.max(1, Math.min(UNKNOWN_GROUPS, input.rows() * EQUALITY_SHARE));
    }

    /** A node whose first columns are these expressions over its input. */
    private static Estimate derived(Node node, double rows, Estimate input, List<RexNode> expressions) {
        Estimate defaults = unknown(node, rows);
        List<Double> distinct = new ArrayList<>(defaults.distinct());
        List<Double> bytes = new ArrayList<>(defaults.bytes());
        for (int column = 0; column < expressions.size(); column++) {
            if (expressions.get(column) instanceof RexInputRef same) {
                distinct.set(column, input.distinct().get(same.getIndex()));
                bytes.set(column, input.bytes().get(same.getIndex()));
            }
        }
        return new Estimate(rows, distinct, bytes);
    }

    private static Estimate unknown(Node node, double rows) {
        return new Estimate(
                rows,
                Collections.nCopies(node.width(), 0.0),
                Types.of(node.columns()).stream().map(Estimates::bytes).toList());
    }

    private static double bytes(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN, NULL -> 1;
            case SMALLINT -> 2;
            case INTEGER, REAL, DATE -> 4;
            case BIGINT, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ, DECIMAL, NUMERIC -> 8;
            case UUID -> 16;
            case TEXT, BYTES, ARRAY, OTHER ->
                type.precision() > 0 ? Math.min(type.precision(), TEXT_BYTES) : TEXT_BYTES;
        };
    }

    private static boolean splitsOffRejects(Node filter, RexNode condition) {
        return !Set.of("filter", "route", "sql").contains(filter.step().kind())
                && (condition.isA(SqlKind.IS_NULL) || condition.isA(SqlKind.IS_NOT_NULL));
    }
}
