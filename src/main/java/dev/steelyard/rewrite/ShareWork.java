package dev.steelyard.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.Scan;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Optimize;
import dev.steelyard.site.Site;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/**
 * Makes one node of those that do equal work on equal inputs, such as two reads of a table or two lookups on one stream, so that
 * their rows can be computed and moved once.
 *
 * <p>A read that {@code needs} a write sees other rows than one that does not, and two runs of a query may draw two samples.
 */
final class ShareWork implements UnaryOperator<Graph> {
    private record Rows(Work work, List<String> names, List<Node> inputs) {}

    private final Leeway leeway;

    ShareWork(Optimize optimize) {
        this.leeway = new Leeway(optimize);
    }

    @Override
    public Graph apply(Graph graph) {
        Map<Node, Node> firsts = firstEquals(graph);
        if (firsts.isEmpty()) {
            return graph;
        }
        Map<Node, Node> rewritten = new HashMap<>();
        Graph shared = graph.rewrite((original, node) -> {
            Node first = firsts.get(original);
            rewritten.put(
                    original, first != null && isWorthSharing(original) ? requireNonNull(rewritten.get(first)) : node);
            return rewritten.get(original);
        });
        Set<Node> left = new HashSet<>(shared.nodes());
        Map<String, Note> notes = new LinkedHashMap<>();
        firsts.forEach((node, first) -> {
            String own = node.step().id();
            String other = first.step().id();
            if (!own.equals(other)
                    && !node.step().isImplied()
                    && (isWorthSharing(node) || !left.contains(rewritten.get(node)))) {
                String what = node.rel() instanceof Scan ? "read" : "work";
                notes.putIfAbsent(own, new Note(own, "shares the " + what + " of \"" + other + "\"", other));
            }
        });
        Set<Node> asserted = new HashSet<>();
        return shared.withEffects(shared.effects().stream()
                        .filter(effect -> !(effect instanceof Effect.Assertion) || asserted.add(effect.input()))
                        .toList())
                .noting(notes.values());
    }

    /** For each node that repeats an earlier one, the first of them. */
    private Map<Node, Node> firstEquals(Graph graph) {
        Map<Node, Set<Site>> sources = graph.sources();
        Set<Node> apart = cachedTables(graph);
        Map<Rows, Node> seen = new HashMap<>();
        Map<Node, Node> firsts = new LinkedHashMap<>();
        for (Node node : graph.nodes()) {
            // Shared inline rows would have to be stored, which a source cannot do.
            if (leeway.isFree(node.step())
                    && !(node.rel() instanceof Scan && apart.contains(node))
                    && !requireNonNull(sources.get(node)).isEmpty()) {
                List<Node> inputs = node.inputs().stream()
                        .map(input -> firsts.getOrDefault(input, input))
                        .toList();
                Work.of(node)
                        .map(work -> seen.putIfAbsent(new Rows(work, node.names(), inputs), node))
                        .ifPresent(first -> firsts.put(node, first));
            }
        }
        return firsts;
    }

    /** The nodes behind lookups that ask for their own part or copy of a table. */
    private static Set<Node> cachedTables(Graph graph) {
        Set<Node> cached = new HashSet<>();
        for (Node node : Lists.reverse(graph.nodes())) {
            if (cached.contains(node)) {
                cached.addAll(node.inputs());
            } else if (node.step().operation() instanceof Lookup lookup
                    && lookup.cache() != Lookup.Cache.AUTO
                    && lookup.cache() != Lookup.Cache.FULL
                    && node.rel() instanceof Join join
                    && join.getJoinType().projectsRight()) {
                cached.add(node.inputs().get(1));
            }
        }
        return cached;
    }

    /** Sharing a projection that only shapes rows for its step would tie two steps to one site for no gain. */
    private static boolean isWorthSharing(Node node) {
        return !(node.rel() instanceof Project project)
                || project.containsOver()
                || (node.step().operation() instanceof Operation.Derive && Work.isIn(node));
    }
}
