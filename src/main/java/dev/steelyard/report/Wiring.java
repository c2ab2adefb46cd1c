package dev.steelyard.report;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.steelyard.flow.Step;
import dev.steelyard.plan.Trace;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The edges of a flow as its file wires them, and the edge on which each transfer lies. A plan may run steps in another
 * order, so a transfer is put where the rows reach their new site on the way to their reader.
 */
final class Wiring {
    enum Bond {
        ROWS,
        /** A read waits for a write. */
        ORDER,
        KEYS,
        /** A rewrite hands rows between steps that the file does not join. */
        SHORTCUT
    }

    record Edge(String from, String to, Bond bond) {}

    private final Set<Edge> edges = new LinkedHashSet<>();
    private final SetMultimap<Edge, String> outputs = LinkedHashMultimap.create();
    private final SetMultimap<String, String> inputs = LinkedHashMultimap.create();
    private final SetMultimap<String, String> readers = LinkedHashMultimap.create();

    Wiring(List<Step> steps) {
        for (Step step : steps) {
            for (Step.Input input : step.inputs()) {
                Edge edge = new Edge(input.step(), step.id(), Bond.ROWS);
                edges.add(edge);
                inputs.put(step.id(), input.step());
                readers.put(input.step(), step.id());
                Optional.ofNullable(input.output()).ifPresent(output -> outputs.put(edge, output));
            }
            step.needs().forEach(write -> edges.add(new Edge(write.value(), step.id(), Bond.ORDER)));
        }
    }

    /** Those of the file, then those that transfers have needed so far. */
    List<Edge> edges() {
        return List.copyOf(edges);
    }

    /** The names of the outputs that an edge carries, such as {@code rejects}. */
    String outputs(Edge edge) {
        return String.join(", ", outputs.get(edge));
    }

    /** The lineage, less any step from another branch, such as a filter that implies one on these rows. */
    List<String> lineage(Trace.Crossing crossing) {
        List<String> all = crossing.lineage();
        List<String> sources =
                all.stream().filter(step -> !inputs.containsKey(step)).toList();
        Set<String> reached =
                ImmutableSet.copyOf(Traverser.<String>forGraph(readers::get).breadthFirst(sources));
        return sources.isEmpty() ? all : all.stream().filter(reached::contains).toList();
    }

    /** An edge for each reader, which is added if the file has none. Rows that move within a source step have none. */
    List<Edge> carriers(Trace.Crossing crossing, Predicate<String> runsAtDestination) {
        List<Edge> carriers = crossing.readers().stream()
                .map(reader -> carrier(crossing, reader, runsAtDestination))
                .filter(edge -> !edge.from().equals(edge.to()))
                .distinct()
                .toList();
        edges.addAll(carriers);
        return carriers;
    }

    private Edge carrier(Trace.Crossing crossing, String reader, Predicate<String> runsAtDestination) {
        List<String> path = crossing.keys() ? List.of() : path(lineage(crossing), reader);
        for (int at = 1; at < path.size(); at++) {
            if (at == path.size() - 1 || runsAtDestination.test(path.get(at))) {
                return new Edge(path.get(at - 1), path.get(at), Bond.ROWS);
            }
        }
        return new Edge(lineage(crossing).get(0), reader, crossing.keys() ? Bond.KEYS : Bond.SHORTCUT);
    }

    /** The shortest way to a reader from the first of these steps that the file puts before it, if any. */
    private List<String> path(List<String> lineage, String reader) {
        Map<String, String> next = new HashMap<>();
        for (String step : Traverser.<String>forGraph(inputs::get).breadthFirst(reader)) {
            inputs.get(step).forEach(input -> next.putIfAbsent(input, step));
        }
        return lineage.stream()
                .filter(next::containsKey)
                .limit(1)
                .flatMap(start -> Stream.iterate(start, Objects::nonNull, next::get))
                .toList();
    }
}
