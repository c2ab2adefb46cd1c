package dev.steelyard.rewrite;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.FileOutput;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Optimize;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Drops a sort between a file that is declared to be in that order and a file target. The claim is checked by an assertion
 * of its own, so a false one fails the run whether or not this fires.
 *
 * <p>Only the engine keeps rows in order, and only through filters and projections. So the flow must have no database to
 * place those in, and none of them may be shared, since it could then be stored.
 */
final class UseSortedInput implements UnaryOperator<Graph> {
    /** Far below the depth at which a query is cut by a staging table. */
    private static final int MOST_NODES = 40;

    private final Optimize optimize;

    UseSortedInput(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        if (graph.sites().size() > 1
                || !optimize.prefer().isEmpty()
                || graph.nodes().stream()
                        .map(node -> node.step().at())
                        .anyMatch(pin -> pin != null && !pin.value().equals(Site.ENGINE))) {
            return graph;
        }
        Set<Node> dropped = new HashSet<>();
        List<Note> notes = new ArrayList<>();
        for (Effect effect : graph.effects()) {
            if (effect instanceof FileOutput && effect.input().rel() instanceof Sort) {
                List<Node> chain = chain(graph, effect.input());
                Node scan = chain.get(chain.size() - 1);
                List<Node> sorts = chain.stream()
                        .filter(node -> node.rel() instanceof Sort)
                        .toList();
                // The first is the target's own, which carries the order of the second.
                if (sorts.size() == 2
                        && !graph.isShared(scan)
                        && scan.rel() instanceof Scan read
                        && read.source() instanceof Source.OfTable file
                        && isInOrder(sorts.get(1), file)) {
                    dropped.addAll(sorts);
                    notes.add(new Note(
                            sorts.get(1).step().id(),
                            "is left out, since \"" + scan.step().id() + "\" is sorted that way",
                            scan.step().id()));
                }
            }
        }
        return dropped.isEmpty()
                ? graph
                : graph.rewrite((original, node) -> dropped.contains(original) ? node.input() : node)
                        .noting(notes);
    }

    /** The nodes down to the first that might not keep the order of its input. */
    private static List<Node> chain(Graph graph, Node top) {
        List<Node> chain = new ArrayList<>(List.of(top));
        for (Node node = top; chain.size() < MOST_NODES && keepsOrder(node) && !graph.isShared(node); ) {
            node = node.input();
            chain.add(node);
        }
        return chain;
    }

    private static boolean keepsOrder(Node node) {
        RelNode rel = node.rel();
        return UserCall.methods(rel).isEmpty()
                && ((rel instanceof Filter filter && !mayBecomeAJoin(filter.getCondition()))
                        || (rel instanceof Project project
                                && !project.containsOver()
                                && project.getProjects().stream().noneMatch(UseSortedInput::mayBecomeAJoin))
                        || (rel instanceof Sort sort && sort.fetch == null));
    }

    /** The engine turns a longer IN list into a hash join, which keeps no order. */
    private static boolean mayBecomeAJoin(RexNode expression) {
        return Rex.has(
                expression,
                part -> part instanceof RexCall call
                        && Primitives.name(call.getOperator()).equals("in"));
    }

    /** Whether the keys that the user gave, without the tie-breaks after them, start the file's order. */
    private static boolean isInOrder(Node node, Source.OfTable file) {
        if (!(node.step().operation() instanceof Operation.Sort written)
                || written.by().size() > file.order().size()) {
            return false;
        }
        List<RelFieldCollation> keys = ((Sort) node.rel()).getCollation().getFieldCollations();
        return IntStream.range(0, Math.min(keys.size(), written.by().size())).allMatch(position -> {
            RelFieldCollation key = keys.get(position);
            RelFieldCollation claimed = file.order().get(position);
            return key.equals(claimed.withFieldIndex(key.getFieldIndex()))
                    && Facts.origin(node, key.getFieldIndex())
                            .filter(origin ->
                                    origin.column().equals(file.columns().get(claimed.getFieldIndex())))
                            .isPresent();
        });
    }
}
