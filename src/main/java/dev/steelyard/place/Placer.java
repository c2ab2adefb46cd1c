package dev.steelyard.place;

import com.google.common.base.Suppliers;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Note;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.flow.Flow;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.rewrite.Alternative;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Places a graph. Under the balanced plan it also tries each alternative, and keeps those that make the plan quicker. */
public final class Placer {
    /** So many nodes are placed in all, which lets a small flow try everything and keeps a large one quick. */
    private static final int NODE_BUDGET = 6_000;

    private static final double NANOSECONDS = 1e9;

    /** What a placement needs to know beside its graph. */
    public record Surroundings(
            Flow flow,
            Site engine,
            Collection<Site> written,
            Function<String, Optional<Site>> connections,
            Rates rates,
            Function<Graph, Estimates.Correction> corrections) {
        public Surroundings(
                Flow flow,
                Site engine,
                Collection<Site> written,
                Function<String, Optional<Site>> connections,
                Rates rates) {
            this(flow, engine, written, connections, rates, graph -> (node, estimated) -> estimated);
        }
    }

    private record Attempt(Trial trial, List<Alternative> taken) {}

    private final Surroundings surroundings;

    public Placer(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    public Placement place(Graph graph, PlanKind kind) {
        Attempt plain = demanded(graph, kind);
        List<Appraisal.Rival> rivals = new ArrayList<>();
        Attempt best = kind == PlanKind.BALANCED ? improve(plain, rivals) : plain;
        Appraisal appraisal = new Appraisal(
                best.trial().nanoseconds() / NANOSECONDS,
                Stream.concat(
                                best.trial().graph().notes().stream().map(Note::toString),
                                best.taken().stream().map(Placer::describe))
                        .toList(),
                Suppliers.memoize(() -> Stream.concat(rivals.stream(), fixedPlans(graph, kind))
                        .sorted(Comparator.comparingDouble(Appraisal.Rival::seconds))
                        .toList()));
        return best.trial().placement(appraisal, best.taken());
    }

    private Attempt demanded(Graph graph, PlanKind kind) {
        Attempt attempt = new Attempt(new Trial(graph, kind, surroundings), List.of());
        boolean anyDemanded = surroundings.flow().steps().stream()
                .anyMatch(step -> step.operation() instanceof Lookup lookup && lookup.cache() == Lookup.Cache.KEYS);
        while (anyDemanded) {
            Optional<Alternative> next = attempt.trial().alternatives().stream()
                    .filter(Alternative::demanded)
                    .findFirst();
            if (next.isEmpty()) {
                break;
            }
            attempt = with(attempt, next.get());
        }
        return attempt;
    }

    /**
     * Takes the alternative that saves most, and then looks again. One alternative seldom makes another save more, so those that
     * saved less the last time than the best does now are not tried again yet, and those that saved nothing never.
     */
    private Attempt improve(Attempt start, List<Appraisal.Rival> rivals) {
        Attempt current = start;
        Map<String, Double> savings = new HashMap<>();
        ToDoubleFunction<Alternative> promise =
                alternative -> savings.getOrDefault(describe(alternative), Double.POSITIVE_INFINITY);
        int trials = Math.max(1, NODE_BUDGET / start.trial().graph().nodes().size());
        while (trials > 0 && current.trial().movesRows()) {
            Attempt before = current;
            double most = 0;
            Set<String> triedGroups = new HashSet<>();
            // Half of the trials are kept for the alternatives that are taken later.
            int untried = Math.max(1, trials / 2);
            for (Alternative alternative : before.trial().alternatives().stream()
                    .sorted(Comparator.comparingDouble(promise).reversed())
                    .toList()) {
                boolean isNew = !savings.containsKey(describe(alternative));
                if (trials == 0 || promise.applyAsDouble(alternative) <= most || (isNew && most > 0 && untried <= 0)) {
                    continue;
                }
                trials--;
                untried--;
                int spare = alternative.group().filter(triedGroups::add).isPresent() ? trials : 0;
                Optional<Attempt> placed = new Diagnostics().attempt(() -> withGroup(before, alternative, spare));
                trials -= placed.map(attempt ->
                                attempt.taken().size() - before.taken().size() - 1)
                        .orElse(0);
                Optional<Attempt> tried =
                        placed.filter(attempt -> attempt.trial().beats(before.trial()));
                double saving = tried.map(attempt -> Math.max(
                                1,
                                before.trial().nanoseconds() - attempt.trial().nanoseconds()))
                        .orElse(0.0);
                savings.put(describe(alternative), saving);
                if (saving > most) {
                    most = saving;
                    current = tried.orElseThrow();
                }
            }
            if (most == 0) {
                break;
            }
            savings.put(describe(current.taken().get(current.taken().size() - 1)), 0.0);
        }
        if (current.taken().size() > start.taken().size()) {
            rivals.add(new Appraisal.Rival(
                    "balanced, without its rewrites", start.trial().nanoseconds() / NANOSECONDS));
        }
        return current;
    }

    /** The alternative, and up to so many others of its group until together they save time. */
    private Attempt withGroup(Attempt before, Alternative alternative, int most) {
        Attempt attempt = with(before, alternative);
        for (int count = 0; count < most && !attempt.trial().beats(before.trial()); count++) {
            Optional<Alternative> next = attempt.trial().alternatives().stream()
                    .filter(other -> other.group().equals(alternative.group()))
                    .findFirst();
            if (next.isEmpty()) {
                break;
            }
            attempt = with(attempt, next.get());
        }
        return attempt;
    }

    private Attempt with(Attempt attempt, Alternative alternative) {
        return new Attempt(
                new Trial(alternative.graph().get(), attempt.trial().kind(), surroundings),
                Stream.concat(attempt.taken().stream(), Stream.of(alternative)).toList());
    }

    private Stream<Appraisal.Rival> fixedPlans(Graph graph, PlanKind chosen) {
        return Arrays.stream(PlanKind.values())
                .filter(kind -> kind != chosen)
                .map(kind -> new Appraisal.Rival(
                        kind.label(), place(graph, kind).appraisal().seconds()));
    }

    private static String describe(Alternative alternative) {
        return alternative.step() + " " + alternative.description();
    }
}
