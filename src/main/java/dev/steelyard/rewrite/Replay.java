package dev.steelyard.rewrite;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Rex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Builds a chain of filters, projections and joins again, with some computed columns put off to its end. The new nodes drop no
 * column, so that the late ones still find theirs; those that nothing uses are never moved.
 */
final class Replay {
    /** A column, whose place changes from node to node. */
    private static final class Slot {}

    /** Columns of a projection, by their place in it, and the columns of its input. */
    private record Computation(Node projection, Map<Integer, Slot> results, List<Slot> arguments) {}

    private final List<Computation> late = new ArrayList<>();
    private Node rows;

    /** The columns of the new rows. */
    private List<Slot> present;

    /** The columns of the original node that was last replayed. */
    private List<Slot> columns;

    Replay(Node start) {
        rows = start;
        present = slots(start);
        columns = present;
    }

    /** Computes these columns now, and the projection's others at the end. */
    void project(Node node, ImmutableBitSet now) {
        Computation early = new Computation(node, new TreeMap<>(), columns);
        Computation later = new Computation(node, new TreeMap<>(), columns);
        List<Slot> results = new ArrayList<>();
        for (RexNode value : ((Project) node.rel()).getProjects()) {
            if (value instanceof RexInputRef same) {
                results.add(columns.get(same.getIndex()));
            } else {
                Slot slot = new Slot();
                (now.get(results.size()) ? early : later).results().put(results.size(), slot);
                results.add(slot);
            }
        }
        columns = results;
        // A step that only picks columns keeps a node, for its pin and its line in explain.
        if (!early.results().isEmpty() || later.results().isEmpty()) {
            compute(early);
        }
        if (!later.results().isEmpty()) {
            late.add(later);
        }
    }

    void filterOrJoin(Hop hop, double expectedRows) {
        Node node = hop.node();
        if (node.rel() instanceof Join join) {
            Node other = node.inputs().get(1 - hop.side());
            List<Slot> added = slots(other);
            boolean isLeft = hop.side() == 0;
            List<Slot> paired = isLeft ? concat(present, added) : concat(added, present);
            List<Slot> read = isLeft ? concat(columns, added) : concat(added, columns);
            RexNode condition = Rex.renumber(join.getCondition(), column -> paired.indexOf(read.get(column)));
            rows = Nodes.join(node.step(), isLeft ? rows : other, isLeft ? other : rows, condition, join.getJoinType());
            if (join.getJoinType().projectsRight()) {
                present = paired;
                columns = read;
            }
        } else {
            rows = Nodes.filter(node.step(), rows, placed(((Filter) node.rel()).getCondition(), columns));
        }
        rows = rows.expecting(expectedRows);
    }

    /** The columns of the last node, under these names. */
    Node finish(List<String> names) {
        late.forEach(this::compute);
        return Nodes.project(
                rows.step(),
                rows,
                columns.stream().map(present::indexOf).map(rows::column).toList(),
                names);
    }

    private void compute(Computation computation) {
        Node node = computation.projection();
        List<RexNode> values = new ArrayList<>(rows.columns());
        List<String> names = new ArrayList<>(rows.names());
        for (int column : computation.results().keySet()) {
            values.add(placed(((Project) node.rel()).getProjects().get(column), computation.arguments()));
            names.add(node.names().get(column));
        }
        rows = Nodes.project(node.step(), rows, values, names);
        present = concat(present, computation.results().values());
    }

    private RexNode placed(RexNode expression, List<Slot> read) {
        return Rex.renumber(expression, column -> present.indexOf(read.get(column)));
    }

    private static List<Slot> slots(Node node) {
        return Stream.generate(Slot::new).limit(node.width()).toList();
    }

    private static List<Slot> concat(Collection<Slot> first, Collection<Slot> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
