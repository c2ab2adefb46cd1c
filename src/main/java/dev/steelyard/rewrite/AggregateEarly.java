package dev.steelyard.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.flow.Optimize;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Adds up a join's big side by the columns that the join and the grouping need, so that fewer rows move to it, and adds up the
 * partial results after. A row that the join repeats repeats its partial result too, so any join will do. An aggregate that has
 * been split reads partial results, and is not split again.
 *
 * <p>A DISTINCT cannot be added up from parts: 1 in one part and 1 in another would count twice. An argument that can fail
 * would be computed for rows that the join removes.
 */
final class AggregateEarly {
    private static final String PARTIAL = "partial_";

    /** Those whose equal values are the same value, which 1.5 and 1.50, or 0.0 and -0.0, are not. */
    private static final Set<Kind> GROUPABLE =
            EnumSet.complementOf(EnumSet.of(Kind.NUMERIC, Kind.REAL, Kind.DOUBLE, Kind.ARRAY, Kind.OTHER));

    /** A node between the aggregate and the big side, and which of its inputs leads there. */
    private record Hop(Node node, int side) {}

    /** What the aggregate needs of a node: columns for its keys and joins, and an argument for each call. */
    private record Need(ImmutableBitSet columns, List<RexNode> arguments) {}

    private final Graph graph;
    private final Optimize optimize;
    private final Alternative.Sizes sizes;
    private final Map<Node, Set<Site>> sources;

    AggregateEarly(Graph graph, Optimize optimize, Alternative.Sizes sizes) {
        this.graph = graph;
        this.optimize = optimize;
        this.sizes = sizes;
        this.sources = graph.sources();
    }

    Stream<Alternative> at(Node top) {
        if (!(top.rel() instanceof Aggregate aggregate) || !isSplittable(top, aggregate)) {
            return Stream.empty();
        }
        List<Alternative> found = new ArrayList<>();
        List<Hop> path = new ArrayList<>();
        Node node = top.input();
        Need need = new Need(
                aggregate.getGroupSet(),
                aggregate.getAggCallList().stream()
                        .map(call -> call.getArgList().isEmpty()
                                ? Literals.integer(1)
                                : top.input().column(call.getArgList().get(0)))
                        .toList());
        for (Optional<Hop> hop = hop(node, need); hop.isPresent(); hop = hop(node, need)) {
            path.add(hop.get());
            need = below(hop.get(), need);
            node = node.inputs().get(hop.get().side());
            boolean spansSites = hop.get().node().rel() instanceof Join
                    && requireNonNull(sources.get(top)).size() > 1;
            if (spansSites && canGroup(node, need)) {
                found.add(alternative(top, List.copyOf(path), node, need));
            }
        }
        return found.stream();
    }

    private boolean isSplittable(Node top, Aggregate aggregate) {
        Step step = top.step();
        return step.at() == null
                && !optimize.stopsAt(step)
                && !optimize.prefer().containsKey(step.kind())
                && !aggregate.getAggCallList().isEmpty()
                && aggregate.getAggCallList().stream()
                        .allMatch(call -> call.getAggregation().getName().matches("count|sum|min|max")
                                && !String.valueOf(call.getName()).startsWith(PARTIAL));
    }

    private Optional<Hop> hop(Node node, Need need) {
        if (graph.isShared(node)
                || optimize.stopsAt(node.step())
                || !UserCall.methods(node.rel()).isEmpty()) {
            return Optional.empty();
        }
        if (node.rel() instanceof Join join) {
            ImmutableBitSet read = RelOptUtil.InputFinder.bits(need.arguments(), null);
            // On a side that is padded with NULLs, a count would be NULL where it should be 1.
            return Stream.of(0, 1)
                    .filter(side -> side == 0
                            ? node.input().all().contains(read)
                                    && !join.getJoinType().generatesNullsOnLeft()
                            : !node.input().all().intersects(read)
                                    && join.getJoinType().projectsRight()
                                    && !join.getJoinType().generatesNullsOnRight())
                    .max(Comparator.comparingDouble(
                            side -> sizes.rows(node.inputs().get(side))))
                    .map(side -> new Hop(node, side));
        }
        boolean byRow =
                node.rel() instanceof Filter || (node.rel() instanceof Project project && !project.containsOver());
        return byRow ? Optional.of(new Hop(node, 0)) : Optional.empty();
    }

    private static Need below(Hop hop, Need need) {
        Node node = hop.node();
        UnaryOperator<RexNode> lowered = argument -> node.rel() instanceof Project project
                ? Rex.substitute(argument, project.getProjects()::get)
                : RexUtil.shift(argument, hop.side() == 0 ? 0 : -node.input().width());
        return new Need(
                Liveness.needs(node, need.columns(), hop.side()),
                need.arguments().stream().map(lowered).toList());
    }

    /** With no key, there would be a partial row even for no input. */
    private static boolean canGroup(Node node, Need need) {
        return !need.columns().isEmpty()
                && need.columns().asList().stream()
                        .allMatch(column -> GROUPABLE.contains(node.type(column).kind()))
                && need.arguments().stream().noneMatch(Fallibility::canFail)
                && !Facts.isUnique(node, need.columns());
    }

    private Alternative alternative(Node top, List<Hop> path, Node big, Need need) {
        return new Alternative(
                top.step().id(),
                "adds up the rows of \"" + big.step().id() + "\" before \""
                        + path.get(path.size() - 1).node().step().id() + "\"",
                false,
                () -> {
                    Node rows = partial(top, big, need, groups(path, big, need));
                    for (Hop hop : Lists.reverse(path)) {
                        rows = carry(hop, rows);
                    }
                    Node total = total(top, rows);
                    return graph.rewrite((original, node) -> original.equals(top) ? total : node);
                });
    }

    /** A join key with no statistics is taken to have as many values as the other side has rows. */
    private double groups(List<Hop> path, Node big, Need need) {
        Hop join = path.get(path.size() - 1);
        double others = sizes.rows(join.node().inputs().get(1 - join.side()));
        return Math.min(
                sizes.rows(big),
                need.columns().asList().stream()
                        .mapToDouble(column -> sizes.distinct(big, column).orElse(others))
                        .reduce(1, (a, b) -> a * b));
    }

    /** The big side's columns, of which those that nothing needs any more are NULL, and then the partial results. */
    private static Node partial(Node top, Node big, Need need, double groups) {
        Step step = top.step();
        List<AggregateCall> calls = ((Aggregate) top.rel()).getAggCallList();
        int keys = need.columns().cardinality();
        List<RexNode> prepared = new ArrayList<>(
                need.columns().asList().stream().map(big::column).toList());
        List<String> names = new ArrayList<>(
                need.columns().asList().stream().map(big.names()::get).toList());
        List<AggregateCall> partials = new ArrayList<>();
        for (AggregateCall call : calls) {
            String primitive = call.getAggregation().getName();
            RexNode argument = need.arguments().get(partials.size());
            // One part of a sum can overflow where the whole does not.
            boolean widens = primitive.equals("sum") && Types.kind(argument) == Kind.BIGINT;
            prepared.add(widens ? Casts.cast(argument, DataType.decimal(19, 0)) : argument);
            names.add("argument");
            partials.add(Nodes.aggregateCall(
                    primitive,
                    widens ? DataType.decimal(DataType.MAX_DIGITS, 0) : Types.of(call.getType()),
                    call.getArgList().isEmpty() ? List.of() : List.of(prepared.size() - 1),
                    PARTIAL + primitive));
        }
        Node grouped = Nodes.aggregate(
                        step, Nodes.project(step, big, prepared, names), ImmutableBitSet.range(keys), partials)
                .expecting(groups);
        Stream<RexNode> columns = big.all().asList().stream()
                .map(column -> need.columns().get(column)
                        ? grouped.column(need.columns().indexOf(column))
                        : Literals.nullOf(big.type(column)));
        return Nodes.project(
                step,
                grouped,
                Stream.concat(columns, grouped.columns().stream().skip(keys)).toList(),
                Stream.concat(big.names().stream(), grouped.names().stream().skip(keys))
                        .toList());
    }

    /** The hop's node over rows that have the partial results at their end, which it passes on at its own. */
    private static Node carry(Hop hop, Node rows) {
        Node node = hop.node();
        int width = node.inputs().get(hop.side()).width();
        int extra = rows.width() - width;
        List<String> names = Stream.concat(
                        node.names().stream(), rows.names().stream().skip(width))
                .toList();
        if (node.rel() instanceof Project project) {
            return Nodes.project(
                    node.step(),
                    rows,
                    Stream.concat(
                                    project.getProjects().stream(),
                                    rows.columns().stream().skip(width))
                            .toList(),
                    names);
        }
        if (!(node.rel() instanceof Join join)) {
            return Nodes.filter(node.step(), rows, ((Filter) node.rel()).getCondition());
        }
        if (hop.side() == 1) {
            return Nodes.join(node.step(), node.input(), rows, join.getCondition(), join.getJoinType());
        }
        Node joined = Nodes.join(
                node.step(),
                rows,
                node.inputs().get(1),
                RexUtil.shift(join.getCondition(), width, extra),
                join.getJoinType());
        return Nodes.project(
                node.step(),
                joined,
                Stream.concat(
                                node.columns().stream().map(column -> RexUtil.shift(column, width, extra)),
                                rows.columns().stream().skip(width))
                        .toList(),
                names);
    }

    private Node total(Node top, Node rows) {
        Aggregate aggregate = (Aggregate) top.rel();
        List<AggregateCall> totals = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            int partial = top.input().width() + totals.size();
            String primitive = call.getAggregation().getName().replace("count", "sum");
            totals.add(Nodes.aggregateCall(primitive, rows.type(partial), List.of(partial), PARTIAL + primitive));
        }
        Node summed = Nodes.aggregate(top.step(), rows, aggregate.getGroupSet(), totals)
                .expecting(sizes.rows(top));
        List<RexNode> results = new ArrayList<>(summed.columns());
        for (int call = 0; call < totals.size(); call++) {
            int column = aggregate.getGroupCount() + call;
            RexNode result = Casts.exactly(summed.column(column), top.type(column));
            boolean countsNothing = aggregate.getGroupCount() == 0
                    && aggregate
                            .getAggCallList()
                            .get(call)
                            .getAggregation()
                            .getName()
                            .equals("count");
            results.set(column, countsNothing ? Comparisons.coalesce(List.of(result, Literals.integer(0))) : result);
        }
        return Nodes.project(top.step(), summed, results, top.names());
    }
}
