package dev.steelyard.place;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.diagnostic.Diagnostic;
import dev.steelyard.flow.Flow;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.site.Site;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A graph with a site for each node.
 *
 * @param compromises the wishes that gave way, and under the full plan the steps left in the engine
 */
public record Placement(
        PlanKind kind,
        Graph graph,
        Liveness liveness,
        Estimates estimates,
        Roles roles,
        Map<Node, Site> sites,
        List<StepPlacement> steps,
        List<Diagnostic> compromises) {

    /**
     * Places a graph.
     *
     * @param written the flow's targets, which may stage rows
     * @param connections gives the site of a connection that the flow mentions, if it is open
     */
    public static Placement of(
            Graph graph,
            Flow flow,
            PlanKind kind,
            Site engine,
            Collection<Site> written,
            Function<String, Optional<Site>> connections) {
        List<Site> named = flow.places()
                .flatMap(place -> connections.apply(place).stream())
                .toList();
        Roles roles = new Roles(graph, engine, written, named);
        Liveness liveness = new Liveness(graph);
        Estimates estimates = new Estimates(graph);
        Wishes wishes = new Wishes(kind, flow.optimize(), roles, connections);
        Candidates candidates = new Candidates(graph, liveness, wishes);
        CostModel costs = new VolumeCosts(estimates, roles);
        Map<Node, Site> sites = new Search(graph, liveness, estimates, candidates, wishes, costs).best();
        Reasons reasons = new Reasons(graph, estimates, candidates, wishes, costs, sites);
        return new Placement(
                kind,
                graph,
                liveness,
                estimates,
                roles,
                Collections.unmodifiableMap(sites),
                flow.steps().stream().map(reasons::of).toList(),
                flow.steps().stream()
                        .flatMap(step -> reasons.compromises(step).stream())
                        .toList());
    }

    public Site site(Node node) {
        return requireNonNull(sites.get(node));
    }
}
