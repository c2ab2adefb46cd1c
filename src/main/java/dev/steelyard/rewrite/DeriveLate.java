package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Failures;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.flow.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes derived columns after the joins and filters that do not read them: for fewer rows, or after the move if they widen
 * the rows or their source cannot compute them. A derive that also narrows its rows is split, and that part stays. The rows that
 * a late column sees are among those that it saw before, so it may be one that can fail.
 *
 * <p>A constant from a side that a join pads with NULLs would appear in the padded rows too. A Java function after a join that
 * repeats a row might give each copy another value.
 */
record DeriveLate(Survey survey) {
    /** A node on the way, with those of its columns that are put off. */
    private record Stop(Hop hop, ImmutableBitSet late) {}

    Stream<Alternative> at(Node top) {
        if (survey.leeway().optimize().stopsAt(top.step())
                || SentKeys.batchOf(top.rel()).isPresent()) {
            return Stream.empty();
        }
        if (top.rel() instanceof Join join) {
            return (join.getJoinType().projectsRight() ? Stream.of(0, 1) : Stream.of(0))
                    .flatMap(side -> after(new Hop(top, side)).stream());
        }
        return top.rel() instanceof Filter || (Hop.isByRow(top) && top.step().operation() instanceof Operation.Derive)
                ? after(new Hop(top, 0)).stream()
                : Stream.empty();
    }

    private Optional<Alternative> after(Hop first) {
        Node top = first.node();
        List<Stop> path = new ArrayList<>();
        ImmutableBitSet needed = ImmutableBitSet.of();
        boolean repeated = false;
        boolean pays = top.rel() instanceof Join && survey.sourcesOf(top).size() == 1;
        boolean splits = top.rel() instanceof Project;
        int length = 0;
        for (Hop hop = first; !hop.pads() && path.size() < Hop.LONGEST_PATH; hop = new Hop(hop.input(), 0)) {
            Node node = hop.node();
            ImmutableBitSet late = ImmutableBitSet.of();
            if (node.rel() instanceof Project) {
                late = late(node, top, needed, repeated);
                needed = needed.union(ImmutableBitSet.of(survey.computed(node))).except(late);
            }
            pays |= splits && late.cardinality() < survey.computed(node).size();
            path.add(new Stop(hop, late));
            if (!late.isEmpty()) {
                length = path.size();
                pays |= survey.hasFewerRows(top, node);
            }
            needed = Liveness.needs(node, needed, hop.side());
            repeated |= hop.repeats();
            // A derive may have several projections, and splitting it takes just those.
            if ((splits && !Survey.continuesItsStep(node))
                    || !survey.mayPass(hop.input())
                    || !(Hop.isByRow(hop.input()) || hop.input().rel() instanceof Join)) {
                break;
            }
        }
        return pays && length > 0
                ? Optional.of(alternative(
                        path.subList(0, length), "after " + (splits ? "its other columns" : Survey.quoted(top))))
                : Optional.empty();
    }

    private ImmutableBitSet late(Node node, Node top, ImmutableBitSet needed, boolean repeated) {
        if (!(node.step().operation() instanceof Operation.Derive) || !survey.isFree(node)) {
            return ImmutableBitSet.of();
        }
        List<RexNode> values = ((Project) node.rel()).getProjects();
        Predicate<Integer> narrows = column -> !survey.hasFewerRows(top, node)
                && survey.usesUpAColumn(node, column)
                && survey.runsAtSource(node, values.get(column));
        return ImmutableBitSet.of(survey.computed(node).stream()
                .filter(column -> !needed.get(column)
                        && !Failures.isIn(values.get(column))
                        && !(repeated && UserCall.isIn(values.get(column)))
                        && !narrows.test(column))
                .toList());
    }

    /** The path runs from the top down, and ends at a derive. */
    private Alternative alternative(List<Stop> path, String when) {
        Node top = path.get(0).hop().node();
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (Stop stop : Lists.reverse(path)) {
            Node node = stop.hop().node();
            stop.late()
                    .asList()
                    .forEach(column -> names.computeIfAbsent(node.step().id(), none -> new ArrayList<>())
                            .add(node.names().get(column)));
        }
        List<Note> notes = names.entrySet().stream()
                .map(step -> new Note(step.getKey(), "computes " + String.join(", ", step.getValue()) + " " + when))
                .toList();
        return new Alternative(notes.get(0).step(), notes.get(0).phrase(), false, () -> {
            Replay replay = new Replay(path.get(path.size() - 1).hop().input());
            for (Stop stop : Lists.reverse(path)) {
                Node node = stop.hop().node();
                if (node.rel() instanceof Project) {
                    replay.project(
                            node, ImmutableBitSet.of(survey.computed(node)).except(stop.late()));
                } else {
                    replay.filterOrJoin(stop.hop(), survey.rows(node));
                }
            }
            return survey.replacing(top, replay.finish(top.names())).noting(notes.subList(1, notes.size()));
        });
    }
}
