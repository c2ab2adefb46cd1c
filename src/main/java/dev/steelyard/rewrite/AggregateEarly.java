package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.Kind;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Adds up a join's big side by the columns that the join and the grouping need, so that fewer rows move to it, and adds up the
 * partial results after. A row that the join repeats repeats its partial result too, so any join will do. An aggregate that has
 * been split reads partial results, or rows that its keys tell apart, and is not split again.
 *
 * <p>An argument that can fail would be computed for rows that the join removes, so it passes only joins that keep them all.
 */
final class AggregateEarly {
    /** Those whose equal values are the same value, which 1.5 and 1.50, or 0.0 and -0.0, are not. */
    private static final Set<Kind> GROUPABLE =
            EnumSet.complementOf(EnumSet.of(Kind.NUMERIC, Kind.REAL, Kind.DOUBLE, Kind.ARRAY, Kind.OTHER));

    /** What the aggregate needs of a node: columns for its keys and joins, and an argument for each call. */
    private record Need(ImmutableBitSet columns, List<RexNode> arguments) {}

    /**
     * A needed column that a projection on the way computes from the big side alone, as a year from a date. Grouping by it leaves
     * fewer rows than grouping by what it is made from.
     */
    private record Computed(Node projection, int column, RexNode overBigSide) {}

    /** One way to split an aggregate. The path leads down from it to the big side. */
    private record Split(Partials partials, List<Hop> path, Need need, List<Computed> computed) {
        Hop join() {
            return path.get(path.size() - 1);
        }

        Node big() {
            return join().input();
        }
    }

    private final Survey survey;
    private final Graph graph;
    private final Alternative.Sizes sizes;

    AggregateEarly(Survey survey) {
        this.survey = survey;
        this.graph = survey.graph();
        this.sizes = survey.sizes();
    }

    Stream<Alternative> at(Node top) {
        if (!(top.rel() instanceof Aggregate aggregate)
                || !survey.isFree(top)
                || Partials.isHalf(aggregate)
                || survey.sourcesOf(top).size() < 2) {
            return Stream.empty();
        }
        List<Split> splits = splits(new Partials(top, Partials.DISTINCT));
        // A minimum or maximum may be of the other side's column.
        return (splits.isEmpty() ? splits(new Partials(top, Partials.BLIND_TO_REPEATS)) : splits)
                .stream().map(this::alternative);
    }

    private List<Split> splits(Partials partials) {
        if (!partials.isPossible()) {
            return List.of();
        }
        List<Split> found = new ArrayList<>();
        List<Hop> path = new ArrayList<>();
        Node node = partials.top().input();
        Need need = new Need(partials.kept(), partials.arguments());
        // Remembered, since 12 / n no longer looks as if it could fail once a constant has taken the place of n.
        boolean mayFail = false;
        for (Optional<Hop> hop = hop(node, need); hop.isPresent(); hop = hop(node, need)) {
            path.add(hop.get());
            need = below(hop.get(), need);
            mayFail |= !need.arguments().stream().allMatch(Fallibility::isSafeForAnyRow);
            if (mayFail && !path.stream().allMatch(AggregateEarly::keepsEveryRow)) {
                break;
            }
            node = hop.get().input();
            if (hop.get().node().rel() instanceof Join) {
                Optional.of(coarser(new Split(partials, List.copyOf(path), need, List.of())))
                        .filter(AggregateEarly::canGroup)
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    /** The same split with its computed columns as keys, if that spares a column. */
    private Split coarser(Split split) {
        List<Hop> path = split.path();
        List<Computed> computed = new ArrayList<>();
        ImmutableBitSet columns = split.partials().kept();
        for (int index = 0; index < path.size(); index++) {
            Node node = path.get(index).node();
            if (node.rel() instanceof Project project && survey.isFree(node)) {
                for (int column : columns) {
                    Optional<RexNode> value = Optional.of(project.getProjects().get(column))
                            .filter(key -> !(key instanceof RexInputRef) && GROUPABLE.contains(Types.kind(key)))
                            .filter(key -> mayGoFirst(key, path) && survey.runsAtSource(split.big(), key));
                    for (Hop hop : path.subList(index + 1, path.size())) {
                        value = value.flatMap(key -> beneath(hop, key));
                    }
                    if (value.isPresent()) {
                        computed.add(new Computed(node, column, value.get()));
                        columns = columns.clear(column);
                    }
                }
            }
            columns = Liveness.needs(node, columns, path.get(index).side());
        }
        return columns.equals(split.need().columns())
                ? split
                : new Split(
                        split.partials(), path, new Need(columns, split.need().arguments()), computed);
    }

    /** The value over the hop's input, if all that it reads comes from there unchanged. */
    private static Optional<RexNode> beneath(Hop hop, RexNode value) {
        List<Integer> read = RelOptUtil.InputFinder.bits(value).asList();
        return Hop.giving(hop.node(), read)
                .filter(giving -> !read.isEmpty() && giving.equals(hop))
                .map(same ->
                        Rex.renumber(value, column -> hop.below(List.of(column)).get(0)));
    }

    private Optional<Hop> hop(Node node, Need need) {
        if (graph.isShared(node)
                || survey.leeway().optimize().stopsAt(node.step())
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

    private static boolean mayGoFirst(RexNode value, List<Hop> path) {
        return path.stream().allMatch(AggregateEarly::keepsEveryRow) || Fallibility.isSafeForAnyRow(value);
    }

    private static boolean keepsEveryRow(Hop hop) {
        return hop.node().rel() instanceof Join join
                ? join.getJoinType() == (hop.side() == 0 ? JoinRelType.LEFT : JoinRelType.RIGHT)
                : hop.node().rel() instanceof Project;
    }

    /** With no key, there would be a partial row even for no input. */
    private static boolean canGroup(Split split) {
        ImmutableBitSet columns = split.need().columns();
        return !(columns.isEmpty() && split.computed().isEmpty())
                && columns.asList().stream()
                        .allMatch(column ->
                                GROUPABLE.contains(split.big().type(column).kind()))
                && !Facts.isUnique(split.big(), columns);
    }

    private Alternative alternative(Split split) {
        Node top = split.partials().top();
        Node big = split.big();
        boolean addsUp = !split.need().arguments().isEmpty();
        return new Alternative(
                top.step().id(),
                (addsUp ? "adds up the rows of " : "drops the repeats of ") + Survey.quoted(big) + " before "
                        + Survey.quoted(split.join().node()),
                false,
                Optional.of(big.step().id()).filter(id -> graph.isShared(big)),
                () -> {
                    Node rows = partial(split);
                    for (Hop hop : Lists.reverse(split.path())) {
                        rows = withComputed(split, hop.node(), hop.carry(rows, UnaryOperator.identity()));
                    }
                    Node total = split.partials().total(rows, ((Aggregate) top.rel()).getGroupSet(), sizes.rows(top));
                    return graph.rewrite((original, node) -> original.equals(top) ? total : node);
                });
    }

    /** The rows are the node's, followed by the computed keys. Those that are its own go to their places. */
    private static Node withComputed(Split split, Node node, Node rows) {
        List<RexNode> columns = new ArrayList<>(rows.columns());
        int carried = node.width();
        for (Computed key : split.computed()) {
            if (key.projection().equals(node)) {
                columns.set(key.column(), rows.column(carried));
            }
            carried++;
        }
        return columns.equals(rows.columns()) ? rows : Nodes.project(node.step(), rows, columns, rows.names());
    }

    /** A key with no statistics is taken to have as many values as the join's other side has rows. */
    private double groups(Split split) {
        double others =
                sizes.rows(split.join().node().inputs().get(1 - split.join().side()));
        return Math.min(
                sizes.rows(split.big()),
                Stream.concat(
                                split.need().columns().asList().stream()
                                        .map(column -> sizes.distinct(split.big(), column)),
                                split.computed().stream().map(key -> sizes.distinct(key.projection(), key.column())))
                        .mapToDouble(distinct -> distinct.orElse(others))
                        .reduce(1, (a, b) -> a * b));
    }

    /** The big side's columns, of which those that nothing needs any more are NULL; the computed keys; the partial results. */
    private Node partial(Split split) {
        Step step = split.partials().top().step();
        Node extended = split.big();
        for (Computed key : split.computed()) {
            extended = Nodes.append(
                    step, extended, key.overBigSide(), key.projection().names().get(key.column()));
        }
        Node big = extended;
        ImmutableBitSet needed =
                split.need().columns().union(ImmutableBitSet.range(split.big().width(), big.width()));
        int keys = needed.cardinality();
        Node grouped =
                split.partials().partial(big, needed, split.need().arguments()).expecting(groups(split));
        Stream<RexNode> columns = big.all().asList().stream()
                .map(column -> needed.get(column)
                        ? grouped.column(needed.indexOf(column))
                        : Literals.nullOf(big.type(column)));
        return Nodes.project(
                step,
                grouped,
                Stream.concat(columns, grouped.columns().stream().skip(keys)).toList(),
                Stream.concat(big.names().stream(), grouped.names().stream().skip(keys))
                        .toList());
    }
}
