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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

    /** Takes the alternative that saves most, and then looks again among those that saved anything. */
    private Attempt improve(Attempt start, List<Appraisal.Rival> rivals) {
        Attempt current = start;
        Set<String> settled = new HashSet<>();
        int trials = Math.max(1, NODE_BUDGET / start.trial().graph().nodes().size());
        while (trials > 0 && current.trial().movesRows()) {
            Attempt best = current;
            for (Alternative alternative : current.trial().alternatives()) {
                if (trials > 0 && !settled.contains(describe(alternative))) {
                    trials--;
                    Attempt before = current;
                    Optional<Attempt> tried = new Diagnostics().attempt(() -> with(before, alternative));
                    if (tried.isEmpty() || !tried.get().trial().beats(current.trial())) {
                        settled.add(describe(alternative));
                    } else if (tried.get().trial().beats(best.trial())) {
                        best = tried.get();
                    }
                }
            }
            if (best.taken().size() == current.taken().size()) {
                break;
            }
            settled.add(describe(best.taken().get(best.taken().size() - 1)));
            current = best;
        }
        if (current.taken().size() > start.taken().size()) {
            rivals.add(new Appraisal.Rival(
                    "balanced, without its rewrites", start.trial().nanoseconds() / NANOSECONDS));
        }
        return current;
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
