package dev.steelyard.rewrite;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Hold;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;

/**
 * Gives the filters over one source's rows a single pass: the source applies the OR of their conditions, and those rows move
 * once. The filters stay, to tell the rows apart. It does not put an OR under itself.
 *
 * <p>A condition that can fail is left out of the OR, where it would see the zero that its neighbour keeps from it.
 */
record MergeFilters(Survey survey) {
    Stream<Alternative> at(Node shared) {
        if (survey.graph().readers(shared).size() < 2
                || shared.rel() instanceof Hold
                || survey.leeway().optimize().stopsAt(shared.step())) {
            return Stream.empty();
        }
        List<List<Node>> chains = survey.graph().readers(shared).stream()
                .map(this::filtersFrom)
                .filter(chain -> !chain.isEmpty() && !isOnlyCounted(chain.get(chain.size() - 1)))
                .toList();
        if (chains.size() < 2) {
            return Stream.empty();
        }
        RexNode any = Rex.or(chains.stream()
                .map(chain ->
                        Rex.and(chain.stream().map(MergeFilters::condition).toList()))
                .distinct()
                .toList());
        if (shared.rel() instanceof Filter && condition(shared).equals(any)) {
            return Stream.empty();
        }
        Step first = chains.get(0).get(0).step();
        String others = chains.stream()
                .map(chain -> chain.get(0))
                .filter(filter -> !filter.step().id().equals(first.id()))
                .map(Survey::quoted)
                .distinct()
                .collect(Collectors.joining(", "));
        String description = "filters " + Survey.quoted(shared) + " in one pass "
                + (others.isEmpty() ? "for its outputs" : "with " + others);
        return Stream.of(new Alternative(first.id(), description, false, () -> {
            Node merged = Nodes.filter(first, shared, any);
            Set<Node> filters = chains.stream().flatMap(List::stream).collect(Collectors.toSet());
            return survey.graph()
                    .rewrite((original, node) -> filters.contains(original)
                            ? (original.input().equals(shared) ? node.withInputs(List.of(merged)) : node)
                                    .expecting(survey.rows(original))
                                    .standingFor(original)
                            : node);
        }));
    }

    /** The filters that all the rows of this reader pass, as far as their source can apply them. */
    private List<Node> filtersFrom(Node reader) {
        List<Node> chain = new ArrayList<>();
        Node node = reader;
        while (node.rel() instanceof Filter
                && survey.isFree(node)
                && SentKeys.batchOf(node.rel()).isEmpty()
                && !Fallibility.canFail(condition(node))
                && survey.runsAtSource(node, condition(node))) {
            chain.add(node);
            if (survey.graph().isShared(node) || survey.graph().readers(node).isEmpty()) {
                break;
            }
            node = survey.graph().readers(node).get(0);
        }
        return chain;
    }

    /** The rows of a route's unread output are counted where they are. */
    private boolean isOnlyCounted(Node filter) {
        Graph graph = survey.graph();
        return graph.effectsOn(filter).isEmpty()
                && graph.readers(filter).stream()
                        .allMatch(reader ->
                                reader.rel() instanceof Aggregate aggregate && aggregate.getGroupCount() == 0);
    }

    private static RexNode condition(Node filter) {
        return ((Filter) filter.rel()).getCondition();
    }
}
