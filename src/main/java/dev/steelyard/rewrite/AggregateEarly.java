package dev.steelyard.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.UserCall;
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
 * <p>An argument that can fail would be computed for rows that the join removes.
 */
final class AggregateEarly {
    /** Those whose equal values are the same value, which 1.5 and 1.50, or 0.0 and -0.0, are not. */
    private static final Set<Kind> GROUPABLE =
            EnumSet.complementOf(EnumSet.of(Kind.NUMERIC, Kind.REAL, Kind.DOUBLE, Kind.ARRAY, Kind.OTHER));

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
        Need need = new Need(aggregate.getGroupSet(), new Partials(top).arguments());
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
        return new Leeway(optimize).isFree(top.step())
                && !aggregate.getAggCallList().isEmpty()
                && Partials.canSplit(aggregate)
                && !Partials.isHalf(aggregate);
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
        return Hop.isByRow(node) ? Optional.of(new Hop(node, 0)) : Optional.empty();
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
                        rows = hop.carry(rows, UnaryOperator.identity());
                    }
                    Node total = new Partials(top).total(rows, ((Aggregate) top.rel()).getGroupSet(), sizes.rows(top));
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
        int keys = need.columns().cardinality();
        Node grouped =
                new Partials(top).partial(big, need.columns(), need.arguments()).expecting(groups);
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
}
