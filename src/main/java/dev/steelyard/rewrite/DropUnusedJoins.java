package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Optimize;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Drops a left join whose other input has at most one match for each row, if nothing uses that input's columns. A lookup's check
 * for a second match is an effect of its own, which stays.
 *
 * <p>An inner join stays, since it also removes rows. So does one that can match twice, since it also repeats them.
 */
final class DropUnusedJoins implements UnaryOperator<Graph> {
    private final Leeway leeway;

    DropUnusedJoins(Optimize optimize) {
        this.leeway = new Leeway(optimize);
    }

    @Override
    public Graph apply(Graph graph) {
        Set<Node> unused = unused(graph);
        if (unused.isEmpty()) {
            return graph;
        }
        return graph.rewrite((original, node) -> unused.contains(original) ? padded(node) : node)
                .noting(graph.nodes().stream()
                        .filter(unused::contains)
                        .map(join -> new Note(
                                join.step().id(),
                                "does not join \"" + join.inputs().get(1).step().id()
                                        + "\", whose columns nothing uses"))
                        .toList());
    }

    /** Readers first, since a join that goes no longer needs the key that an earlier one fetched. */
    private Set<Node> unused(Graph graph) {
        Set<Node> unused = new HashSet<>();
        Map<Node, ImmutableBitSet> live = new HashMap<>();
        graph.effects()
                .forEach(effect -> live.put(effect.input(), effect.input().all()));
        for (Node node : Lists.reverse(graph.nodes())) {
            ImmutableBitSet wanted = live.get(node);
            if (wanted == null) {
                continue;
            }
            if (isDroppable(node, wanted)) {
                unused.add(node);
                live.merge(node.input(), wanted, ImmutableBitSet::union);
                continue;
            }
            for (int side = 0; side < node.inputs().size(); side++) {
                live.merge(node.inputs().get(side), Liveness.needs(node, wanted, side), ImmutableBitSet::union);
            }
        }
        return unused;
    }

    private boolean isDroppable(Node node, ImmutableBitSet wanted) {
        return node.rel() instanceof Join join
                && join.getJoinType() == JoinRelType.LEFT
                && node.input().all().contains(wanted)
                && leeway.mayGoEarlier(node.step())
                && ((node.step().operation() instanceof Lookup lookup && lookup.multiple() != Lookup.Multiple.ALL)
                        || Facts.isUnique(
                                node.inputs().get(1), Equalities.of(node).columns(1)));
    }

    private static Node padded(Node join) {
        Stream<RexNode> nulls =
                Types.of(join.inputs().get(1).columns()).stream().map(Literals::nullOf);
        return Nodes.project(
                join.step(),
                join.input(),
                Stream.concat(join.input().columns().stream(), nulls).toList(),
                join.names());
    }
}
