package dev.steelyard.place;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.site.Site;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the placement with the best score. It is exact for a tree: each node gets its best score at each site, inputs
 * first, and the choices are then made from the effects back. A shared node's score is split among its readers, and it
 * is placed once they all have been.
 */
final class Search {
    /** Far below the cost of one byte, so it decides only ties. */
    private static final double TIE_BREAK = 1e-3;

    private final Graph graph;
    private final Liveness liveness;
    private final Estimates estimates;
    private final Candidates candidates;
    private final Wishes wishes;
    private final Roles roles;
    private final CostModel costs;

    Search(Graph graph, Liveness liveness, Estimates estimates, Candidates candidates, Wishes wishes, CostModel costs) {
        this.graph = graph;
        this.liveness = liveness;
        this.estimates = estimates;
        this.candidates = candidates;
        this.wishes = wishes;
        this.roles = wishes.roles();
        this.costs = costs;
    }

    /** The engine's start is paid once, which no single node can account for, so the search also tries doing without it. */
    Map<Node, Site> best() {
        Map<Node, Site> free = solve(Score.ZERO);
        if (wishes.plan() != PlanKind.BALANCED || !free.containsValue(roles.engine())) {
            return free;
        }
        Map<Node, Site> pushed = solve(new Score(0, 0, 0, 1, 0));
        return total(pushed).compareTo(total(free)) <= 0 ? pushed : free;
    }

    private Map<Node, Site> solve(Score engineSurcharge) {
        Map<Node, Map<Site, Score>> below = new HashMap<>();
        for (Node node : graph.nodes()) {
            Map<Site, Score> scores = new LinkedHashMap<>();
            for (Site site : candidates.of(node)) {
                Score score = own(node, site).plus(site.equals(roles.engine()) ? engineSurcharge : Score.ZERO);
                for (Node input : node.inputs()) {
                    score = score.plus(requireNonNull(below.get(input)).entrySet().stream()
                            .filter(from -> from.getKey().equals(site) || roles.stages(site))
                            .map(from -> from.getValue()
                                    .over(graph.uses(input))
                                    .plus(staging(input, liveness.between(input, node), from.getKey(), site)))
                            .min(Comparator.naturalOrder())
                            .orElseThrow());
                }
                scores.put(site, score);
            }
            below.put(node, scores);
        }
        Map<Node, Site> chosen = new HashMap<>();
        for (Node node : Lists.reverse(graph.nodes())) {
            Map<Site, Score> scores = requireNonNull(below.get(node));
            List<Site> readers = graph.readers(node).stream()
                    .map(reader -> requireNonNull(chosen.get(reader)))
                    .toList();
            chosen.put(
                    node,
                    scores.keySet().stream()
                            .filter(site ->
                                    readers.stream().allMatch(reader -> reader.equals(site) || roles.stages(reader)))
                            .min(Comparator.comparing(
                                    site -> requireNonNull(scores.get(site)).plus(onward(node, site, chosen))))
                            .orElseThrow());
        }
        return chosen;
    }

    private Score total(Map<Node, Site> chosen) {
        Score total = Score.costing(new HashSet<>(chosen.values())
                .stream().mapToDouble(costs::start).sum());
        for (Node node : graph.nodes()) {
            Site site = requireNonNull(chosen.get(node));
            total = total.plus(own(node, site)).plus(onward(node, site, chosen));
        }
        return total;
    }

    private Score own(Node node, Site site) {
        if (wishes.plan() == PlanKind.BALANCED) {
            return wishes.score(node, site).plus(Score.costing(costs.work(node, site)));
        }
        // Picking columns is no reason to stage rows that could go straight into their table.
        boolean isWork = costs.work(node, site) > 0;
        return wishes.score(node, site).plus(Score.costing(roles.isTarget(node, site) == isWork ? 0 : TIE_BREAK));
    }

    /** The transfers of a node's rows to its readers, once for each site, and to its effects. */
    private Score onward(Node node, Site site, Map<Node, Site> chosen) {
        Map<Site, ImmutableBitSet> wanted = new LinkedHashMap<>();
        graph.readers(node)
                .forEach(reader -> wanted.merge(
                        requireNonNull(chosen.get(reader)), liveness.between(node, reader), ImmutableBitSet::union));
        Score score = Score.ZERO;
        for (Map.Entry<Site, ImmutableBitSet> reader : wanted.entrySet()) {
            score = score.plus(staging(node, reader.getValue(), site, reader.getKey()));
        }
        for (Effect effect : graph.effectsOn(node)) {
            if (effect.destination().isPresent() || effect instanceof Effect.Output) {
                // Rows for the caller have to reach this process, as rows for the engine do.
                score = score.plus(
                        transfer(node, node.all(), site, effect.destination().orElse(roles.engine()), false));
            }
        }
        return score;
    }

    private Score staging(Node node, ImmutableBitSet columns, Site from, Site to) {
        // Under the source plan, what has left its source does not go back.
        boolean returns = wishes.plan() == PlanKind.SOURCE && !from.equals(to) && !to.equals(roles.engine());
        return transfer(node, columns, from, to, true).plus(new Score(returns ? 1 : 0, 0, 0, 0, 0));
    }

    private Score transfer(Node node, ImmutableBitSet columns, Site from, Site to, boolean staged) {
        if (from.equals(to)) {
            return Score.ZERO;
        }
        return Score.costing(
                wishes.plan() == PlanKind.BALANCED
                        ? costs.transfer(node, columns, from, to, staged)
                        : estimates.of(node).bytes(columns));
    }
}
