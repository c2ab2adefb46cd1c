package dev.steelyard.place;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the placement with the best score, over the whole graph. */
final class Search {
    /** Between placements that score the same, the earlier site wins. */
    private static final double SITE_ORDER = 1e-5;

    /** Past so many sites for a shared node's readers, only the smallest sets of them and the largest are tried. */
    private static final int MOST_READER_SITES = 4;

    /** A node's site. If it has several readers, also the sites that its rows are made available at. */
    private record Choice(Site home, Set<Site> readers) {}

    private final Graph graph;
    private final Candidates candidates;
    private final Objective objective;
    private final Wishes wishes;
    private final Roles roles;

    Search(Graph graph, Candidates candidates, Objective objective, Wishes wishes) {
        this.graph = graph;
        this.candidates = candidates;
        this.objective = objective;
        this.wishes = wishes;
        this.roles = wishes.roles();
    }

    /** The engine's start is paid once, which no single node can account for, so the search also tries doing without it. */
    Map<Node, Site> best() {
        Map<Node, Site> free = solve(Score.ZERO);
        if (wishes.plan() != PlanKind.BALANCED || !free.containsValue(roles.engine())) {
            return free;
        }
        Map<Node, Site> pushed = solve(new Score(0, 0, 0, 1, 0));
        return objective
                                .total(pushed)
                                .orElseThrow()
                                .compareTo(objective.total(free).orElseThrow())
                        <= 0
                ? pushed
                : free;
    }

    private Map<Node, Site> solve(Score engineSurcharge) {
        Elimination problem = new Elimination();
        Map<Node, Integer> variables = new HashMap<>();
        List<List<Choice>> choices = new ArrayList<>();
        for (Node node : graph.nodes()) {
            List<Choice> own = choices(node);
            Map<Site, Score> homes = new HashMap<>();
            candidates
                    .of(node)
                    .forEach(site -> homes.put(
                            site,
                            objective
                                    .own(node, site)
                                    .plus(site.equals(roles.engine()) ? engineSurcharge : Score.ZERO)
                                    .plus(Score.costing(homes.size() * SITE_ORDER))));
            List<Score> scores = own.stream()
                    .map(choice -> requireNonNull(homes.get(choice.home()))
                            .plus(
                                    hasOneReader(node)
                                            ? Score.ZERO
                                            : objective.onward(node, choice.home(), choice.readers())))
                    .toList();
            int variable = problem.variable(scores, safest(own));
            variables.put(node, variable);
            choices.add(own);
            for (Node input : new LinkedHashSet<>(node.inputs())) {
                int below = requireNonNull(variables.get(input));
                problem.pair(
                        below,
                        variable,
                        (from, to) -> edge(
                                input, choices.get(below).get(from), own.get(to).home()));
            }
        }
        int[] solution = problem.solve();
        Map<Node, Site> sites = new HashMap<>();
        variables.forEach((node, variable) ->
                sites.put(node, choices.get(variable).get(solution[variable]).home()));
        return sites;
    }

    private Optional<Score> edge(Node input, Choice choice, Site reader) {
        if (!hasOneReader(input)) {
            return choice.readers().contains(reader) ? Optional.of(Score.ZERO) : Optional.empty();
        }
        return objective.mayReach(choice.home(), Set.of(reader))
                ? Optional.of(objective.onward(input, choice.home(), Set.of(reader)))
                : Optional.empty();
    }

    private List<Choice> choices(Node node) {
        List<Choice> choices = new ArrayList<>();
        int readers = new HashSet<>(graph.readers(node)).size();
        for (Site home : candidates.of(node)) {
            List<Site> wanted = roles.all().stream()
                    .filter(site -> readers > 1
                            && objective.mayReach(home, Set.of(site))
                            && graph.readers(node).stream()
                                    .anyMatch(reader -> candidates.of(reader).contains(site)))
                    .toList();
            int most = wanted.size() > MOST_READER_SITES ? 2 : readers;
            for (int size = 1; size <= Math.min(most, wanted.size() - 1); size++) {
                Sets.combinations(new LinkedHashSet<>(wanted), size)
                        .forEach(some -> choices.add(new Choice(home, new LinkedHashSet<>(some))));
            }
            choices.add(new Choice(home, new LinkedHashSet<>(wanted)));
        }
        return choices;
    }

    /** A source that stores nothing can serve every reader, and rows that are available everywhere suit any. */
    private int safest(List<Choice> choices) {
        return choices.indexOf(Collections.min(
                choices,
                Comparator.comparing((Choice choice) -> roles.stages(choice.home()))
                        .thenComparing(choice -> -choice.readers().size())));
    }

    private boolean hasOneReader(Node node) {
        List<Node> readers = graph.readers(node);
        return !readers.isEmpty() && readers.stream().allMatch(readers.get(0)::equals);
    }
}
