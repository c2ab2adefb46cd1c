package dev.steelyard.rewrite;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.FileOutput;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Note;
import dev.steelyard.flow.Optimize;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.Sort;

/** Drops a sort with no limit unless its rows go straight to a reader: a table keeps no order, and neither does a join. */
final class DropNeedlessSorts implements UnaryOperator<Graph> {
    private final Optimize optimize;

    DropNeedlessSorts(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        Set<Node> shown = new HashSet<>();
        for (Effect effect : graph.effects()) {
            if (effect instanceof Effect.Output) {
                shown.addAll(effect.input().inputs());
            } else if (effect instanceof FileOutput) {
                shown.add(effect.input());
            }
        }
        List<Note> notes = new ArrayList<>();
        Graph rewritten = graph.rewrite((original, node) -> {
            boolean needless = node.rel() instanceof Sort sort && sort.fetch == null && !shown.contains(original);
            boolean placed = node.step().at() != null || optimize.stopsAt(node.step());
            if (!needless || placed) {
                return node;
            }
            notes.add(new Note(node.step().id(), "does not sort, since nothing after it keeps an order"));
            return node.input();
        });
        return rewritten.noting(notes);
    }
}
