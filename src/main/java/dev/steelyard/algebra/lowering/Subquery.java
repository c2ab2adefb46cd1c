package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.ImmutableBitSet;

/** One lowered subquery, and the joins that answer each question about it. */
record Subquery(Context context, Layers outer, Relation inner, Correlation correlation) {

    /** By keys, each outer row must meet one group of the subquery's rows; otherwise any condition may pair them. */
    static Subquery of(Subqueries site, SqlNode written, boolean byKeys) {
        Queries queries = site.queries().within(site.columns());
        List<Effect> effects = queries.context().effects();
        int before = effects.size();
        Correlation correlation = Correlation.with(site.columns());
        Relation inner = queries.query(written, correlation);
        if (correlation.needsDomain() || (byKeys && !correlation.isByKeys())) {
            effects.subList(before, effects.size()).clear();
            correlation = correlation.overDomain(queries.step(), site.rows().node());
            inner = queries.query(written, correlation);
        }
        return new Subquery(queries.context(), site.rows(), inner, correlation);
    }

    /** Keeps the outer rows for which it has a row with the sought values, or those for which it surely has none. */
    void keep(boolean found, List<RexNode> sought) {
        if (!sought.isEmpty()) {
            requireColumns(sought.size());
        }
        Optional<Correlation.LoneRow> lone = joinLoneRow();
        int width = outer.node().width();
        List<RexNode> values = lone.map(Correlation.LoneRow::values)
                .orElseGet(() -> inner.values().stream()
                        .map(value -> RexUtil.shift(value, width))
                        .toList());
        List<RexNode> equal = IntStream.range(0, sought.size())
                .mapToObj(index -> Comparisons.compare("equals", sought.get(index), values.get(index)))
                .toList();
        if (lone.isPresent()) {
            RexNode has = Rex.choose(lone.get().exists(), Rex.and(equal), Rex.FALSE);
            filter(found ? has : Rex.test("not", has));
        } else if (found
                || IntStream.range(0, sought.size()).allMatch(index -> cannotBeUnknown(sought.get(index), index))) {
            join(inner.node(), equal, found ? JoinRelType.SEMI : JoinRelType.ANTI);
        } else if (sought.size() == 1) {
            filter(Rex.test("not", any("equals", sought.get(0))));
        } else {
            join(inner.node(), List.of(Rex.test("is_not_true", Rex.test("not", Rex.and(equal)))), JoinRelType.ANTI);
        }
    }

    /** Pairs each outer row with those of its rows whose values pass a test, and gives the values. */
    List<RexNode> pair(JoinRelType type, Function<List<RexNode>, RexNode> test) {
        Optional<Correlation.LoneRow> lone = joinLoneRow();
        if (lone.isEmpty()) {
            int width = outer.node().width();
            RexNode passes = test.apply(inner.values().stream()
                    .map(value -> RexUtil.shift(value, width))
                    .toList());
            List<RexNode> joined = join(inner.node(), Rex.conjuncts(passes), type);
            return joined.subList(inner.keys(), joined.size());
        }
        List<RexNode> values = lone.get().values();
        RexNode passes = Rex.and(List.of(lone.get().exists(), test.apply(values)));
        if (type == JoinRelType.INNER) {
            filter(passes);
            return values;
        }
        return values.stream().map(value -> Rex.onlyIf(passes, value)).toList();
    }

    RexNode exists() {
        return joinLoneRow()
                .map(Correlation.LoneRow::exists)
                .orElseGet(() ->
                        Rex.test("greater", orZero(summary(List.of(count())).get(0)), Literals.integer(0)));
    }

    RexNode scalar() {
        requireColumns(1);
        Optional<Correlation.LoneRow> lone = joinLoneRow();
        if (lone.isPresent()) {
            return lone.get().exists().equals(Rex.TRUE)
                    ? lone.get().values().get(0)
                    : Rex.onlyIf(lone.get().exists(), lone.get().values().get(0));
        }
        if (!correlation.isLimitedToOneRow() && !Facts.isUnique(inner.node(), keys())) {
            refuseSeveralRows();
        }
        return join(inner.node(), List.of(), JoinRelType.LEFT).get(inner.keys());
    }

    /** Whether the comparison is true for some value, and NULL where that is unknown. */
    RexNode any(String comparison, RexNode sought) {
        requireColumns(1);
        Optional<Correlation.LoneRow> lone = joinLoneRow();
        if (lone.isPresent()) {
            return Rex.choose(
                    lone.get().exists(),
                    Comparisons.compare(comparison, sought, lone.get().values().get(0)),
                    Rex.FALSE);
        }
        int column = inner.keys();
        DataType type = inner.node().type(column);
        List<AggregateCall> calls = new ArrayList<>(
                List.of(count(), Nodes.aggregateCall("count", DataType.BIGINT, List.of(column), "known")));
        if (!comparison.equals("equals")) {
            Stream.of("min", "max")
                    .forEach(extreme ->
                            calls.add(Nodes.aggregateCall(extreme, type, List.of(column), extreme + "_value")));
        }
        List<RexNode> summary = summary(calls);
        RexNode holds = comparison.equals("equals")
                ? Rex.test("is_not_null", match(sought))
                : Rex.or(summary.subList(2, 4).stream()
                        .map(extreme -> Comparisons.compare(comparison, sought, extreme))
                        .toList());
        return Comparisons.caseOf(
                List.of(
                        holds,
                        Rex.test("equals", orZero(summary.get(0)), Literals.integer(0)),
                        Rex.and(List.of(
                                Rex.test("is_not_null", sought), Rex.test("equals", summary.get(0), summary.get(1))))),
                List.of(Rex.TRUE, Rex.FALSE, Rex.FALSE, Literals.nullOf(DataType.BOOLEAN)));
    }

    /** The value that equals the sought one. It is made distinct as it is compared, since two bigints can be one double. */
    private RexNode match(RexNode sought) {
        RexCall equal =
                (RexCall) Comparisons.compare("equals", sought, inner.values().get(0));
        List<RexNode> row = new ArrayList<>(inner.node().columns());
        row.set(inner.keys(), equal.getOperands().get(1));
        Node compared =
                Nodes.project(context.step(), inner.node(), row, inner.node().names());
        Node distinct = Nodes.aggregate(context.step(), compared, compared.all(), List.of());
        RexNode value =
                RexUtil.shift(distinct.column(inner.keys()), outer.node().width());
        return join(distinct, List.of(Rex.test("equals", equal.getOperands().get(0), value)), JoinRelType.LEFT)
                .get(inner.keys());
    }

    private List<RexNode> summary(List<AggregateCall> calls) {
        Node grouped = Nodes.aggregate(context.step(), inner.node(), keys(), calls);
        return join(grouped, List.of(), JoinRelType.LEFT).subList(inner.keys(), grouped.width());
    }

    private Optional<Correlation.LoneRow> joinLoneRow() {
        return correlation.loneRow().map(row -> {
            List<RexNode> joined = join(inner.node(), List.of(), JoinRelType.LEFT);
            IntFunction<RexNode> results =
                    column -> row.isCount().test(column) ? orZero(joined.get(column)) : joined.get(column);
            return new Correlation.LoneRow(
                    correlation.joined(row.exists(), results),
                    row.values().stream()
                            .map(value -> correlation.joined(value, results))
                            .toList(),
                    row.isCount());
        });
    }

    /** Fails the run for the keys that an outer row asks for, as a lookup does. */
    private void refuseSeveralRows() {
        Step step = context.step();
        Node counted = Nodes.aggregate(step, inner.node(), keys(), List.of(count()));
        Node repeated =
                Nodes.filter(step, counted, Rex.test("greater", counted.column(inner.keys()), Literals.integer(1)));
        int width = outer.node().width();
        RexNode asked = Rex.renumber(
                Rex.and(link(repeated)), column -> column < width ? column + repeated.width() : column - width);
        context.effects()
                .add(new Effect.Assertion(
                        step,
                        Nodes.join(step, repeated, outer.node(), asked, JoinRelType.SEMI),
                        "results of a subquery that have several rows where one value belongs"));
    }

    /** Joins rows that start with the keys, and gives their columns. */
    private List<RexNode> join(Node right, List<RexNode> more, JoinRelType type) {
        int width = outer.node().width();
        List<RexNode> conjuncts = Fallibility.safestFirst(
                Stream.concat(link(right).stream(), more.stream()).toList());
        outer.replace(Nodes.join(context.step(), outer.node(), right, Pairing.guarded(conjuncts, width), type));
        return outer.node().columns().subList(width, outer.node().width());
    }

    private List<RexNode> link(Node right) {
        return correlation.link().stream()
                .map(conjunct -> correlation.joined(
                        conjunct,
                        key -> RexUtil.shift(right.column(key), outer.node().width())))
                .toList();
    }

    private void filter(RexNode condition) {
        outer.replace(Nodes.filter(context.step(), outer.node(), condition));
    }

    private boolean cannotBeUnknown(RexNode sought, int value) {
        return sought instanceof RexInputRef column
                && Facts.isNeverNull(outer.node(), column.getIndex())
                && Facts.isNeverNull(inner.node(), inner.keys() + value);
    }

    private ImmutableBitSet keys() {
        return ImmutableBitSet.range(inner.keys());
    }

    private void requireColumns(int wanted) {
        if (inner.names().size() != wanted) {
            throw new Misuse(
                    Code.BAD_QUERY,
                    "has a subquery with " + inner.names().size() + " columns where it needs " + wanted,
                    null);
        }
    }

    private static AggregateCall count() {
        return Nodes.aggregateCall("count", DataType.BIGINT, List.of(), "row_count");
    }

    private static RexNode orZero(RexNode count) {
        return Comparisons.coalesce(List.of(count, Literals.integer(0)));
    }
}
