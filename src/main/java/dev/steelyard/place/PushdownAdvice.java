package dev.steelyard.place;

import com.google.common.collect.Iterables;
import dev.steelyard.algebra.Legality;
import dev.steelyard.algebra.Node;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Names the function that alone keeps a step out of its source or, if its rows have several, out of its target. */
final class PushdownAdvice {
    private PushdownAdvice() {}

    static List<Advice> of(Placement placement) {
        Map<String, List<Node>> steps = new LinkedHashMap<>();
        for (Node node : placement.graph().nodes()) {
            if (!node.inputs().isEmpty() && node.step().at() == null && placement.kind() != PlanKind.ENGINE) {
                steps.computeIfAbsent(node.step().id(), id -> new ArrayList<>()).add(node);
            }
        }
        return steps.values().stream()
                .flatMap(nodes -> of(placement, nodes).stream())
                .toList();
    }

    private static Optional<Advice> of(Placement placement, List<Node> step) {
        Roles roles = placement.roles();
        Node last = step.get(step.size() - 1);
        List<Site> databases = roles.all().stream()
                .filter(site -> !site.equals(roles.engine()))
                .toList();
        return Stream.concat(
                        databases.stream().filter(site -> roles.isSource(last, site)),
                        databases.stream().filter(site -> roles.isTarget(last, site)))
                .findFirst()
                .flatMap(site -> at(site, placement, step));
    }

    private static Optional<Advice> at(Site site, Placement placement, List<Node> step) {
        Legality legality = new Legality(site.dialect());
        List<Node> refused = step.stream()
                .filter(node ->
                        legality.refusal(node, placement.liveness().of(node)).isPresent())
                .toList();
        Set<String> calls = new HashSet<>();
        for (Node node : refused) {
            List<String> own = legality.refusedCalls(node, placement.liveness().of(node));
            if (own.isEmpty()) {
                return Optional.empty();
            }
            calls.addAll(own);
        }
        if (calls.size() != 1) {
            return Optional.empty();
        }
        Node first = refused.get(0);
        double rows = first.inputs().stream()
                .mapToDouble(input -> placement.estimates().of(input).rows())
                .sum();
        String message = "One function keeps this step out of " + site.name() + ": " + Iterables.getOnlyElement(calls)
                + ". It runs at " + placement.site(first).name() + " instead, on about " + Advisor.count(rows)
                + (Math.round(rows) == 1 ? " row." : " rows.");
        return Optional.of(
                new Advice(first.step().id(), Advice.Kind.BLOCKED_PUSHDOWN, site.name(), message, Optional.empty()));
    }
}
