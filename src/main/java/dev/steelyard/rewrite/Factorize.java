package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Union;

/**
 * Does the work with which every branch of a union ends once, after the union, so that a lookup's table is read and hashed once.
 * The branches get shorter, so it ends.
 *
 * <p>A right or full join would give the table's unmatched rows once, where the branches gave them once each.
 */
record Factorize(Survey survey) {
    Stream<Alternative> at(Node union) {
        if (!(union.rel() instanceof Union) || !survey.isFree(union)) {
            return Stream.empty();
        }
        List<List<Node>> levels = new ArrayList<>();
        int worthwhile = 0;
        for (List<Node> level = union.inputs();
                levels.size() < Hop.LONGEST_PATH && isAlike(level);
                level = inputs(level)) {
            levels.add(level);
            // A filter is better left where it is, unless other work lies beneath it.
            if (Work.isIn(level.get(0)) && !(level.get(0).rel() instanceof Filter)) {
                worthwhile = levels.size();
            }
        }
        return worthwhile == 0 ? Stream.empty() : Stream.of(alternative(union, levels.subList(0, worthwhile)));
    }

    private boolean isAlike(List<Node> level) {
        Node first = level.get(0);
        Optional<Work> work = Work.of(first);
        return work.isPresent()
                && (Hop.isByRow(first) || (first.rel() instanceof Join && !new Hop(first, 0).pads()))
                && level.stream()
                        .allMatch(node -> survey.mayPass(node)
                                && survey.isFree(node)
                                && Work.of(node).equals(work)
                                && Types.of(node.input().columns())
                                        .equals(Types.of(first.input().columns()))
                                && (!(node.rel() instanceof Join)
                                        || node.inputs()
                                                .get(1)
                                                .equals(first.inputs().get(1))));
    }

    private Alternative alternative(Node union, List<List<Node>> levels) {
        List<Node> lowest = levels.get(levels.size() - 1);
        String description = "runs once for all branches, after " + Survey.quoted(union);
        return new Alternative(lowest.get(0).step().id(), description, false, () -> {
            Node rows = Nodes.union(union.step(), inputs(lowest));
            List<Note> notes = new ArrayList<>();
            for (List<Node> level : Lists.reverse(levels)) {
                Node kept = level.get(0);
                rows = new Hop(kept, 0)
                        .over(rows)
                        .expecting(level.stream().mapToDouble(survey::rows).sum());
                level.stream()
                        .map(node -> node.step().id())
                        .filter(step -> !step.equals(kept.step().id()))
                        .forEach(step -> notes.add(new Note(
                                step,
                                "shares the work of " + Survey.quoted(kept),
                                kept.step().id())));
            }
            return survey.replacing(union, rows).noting(notes);
        });
    }

    private static List<Node> inputs(List<Node> level) {
        return level.stream().map(Node::input).toList();
    }
}
