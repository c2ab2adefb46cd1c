package dev.steelyard.history;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.place.Estimates;
import dev.steelyard.place.Rates;
import dev.steelyard.plan.Plan;
import dev.steelyard.run.Counts;
import dev.steelyard.run.Outcome;
import dev.steelyard.site.Site;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One command's use of the history. It can tell of, and learn from, only the plans that were made with its corrections. */
public final class Experience {
    private final Ledger ledger;
    private final Subjects subjects;
    private final Links links;
    private final Instant clock;

    /**
     * Starts from what a ledger holds.
     *
     * @param routes tells apart databases, and ways of reaching one, even if their connections have one name
     * @param now the flow's current_timestamp, which need not be the clock's time
     */
    public Experience(Ledger ledger, Rates rates, Function<Site, String> routes, Instant now, Instant clock) {
        this.ledger = ledger;
        this.subjects = new Subjects(new Fingerprints(routes, now), new Recall(ledger, clock));
        this.links = new Links(ledger, rates, routes, clock);
        this.clock = clock;
    }

    public Rates rates() {
        return links;
    }

    public Estimates.Correction correction(Graph graph) {
        return (node, modelled) -> subjects.rows(graph, node, modelled);
    }

    public Recalled recalled(Plan plan) {
        Map<String, Recalled.Rows> rows = new LinkedHashMap<>();
        for (Node node : plan.placement().graph().nodes()) {
            Subject subject = subjects.of(node);
            Entry.Lesson lesson = subject.applied;
            if (lesson != null && subjects.arisesAt(node)) {
                String step = node.step().id();
                // The filter by a mark is a step of its own, which the flow does not list.
                String listed = Fingerprints.comparesWithMark(node) ? step.replaceFirst("_increment$", "") : step;
                rows.put(
                        listed,
                        new Recalled.Rows(
                                listed,
                                Math.round(subject.believed),
                                Math.round(subject.modelled),
                                !lesson.counts().isEmpty(),
                                age(lesson)));
            }
        }
        return new Recalled(
                List.copyOf(rows.values()),
                links.slow(plan.placement().graph().sites()),
                ledger.find(Entry.Run.class, key(plan))
                        .filter(run -> run.weight(clock) > 0)
                        .map(run ->
                                new Recalled.LastRun(Duration.ofMillis(Math.round(run.seconds() * 1000)), age(run))));
    }

    /** Only from a run that went to its end. */
    public Ledger.Update learn(Outcome outcome) {
        Lessons lessons = new Lessons(outcome.plan().placement().graph(), subjects, new Counts(outcome));
        Ledger.Update rows = lessons.update(clock);
        Entry run = new Entry.Run(key(outcome.plan()), clock, outcome.time().toMillis() / 1000.0);
        return new Ledger.Update(
                Stream.of(List.of(run), links.learn(outcome, node -> lessons.rows(subjects.of(node))), rows.entries())
                        .flatMap(List::stream)
                        .toList(),
                rows.superseded());
    }

    private Duration age(Entry entry) {
        return Duration.between(entry.time(), clock);
    }

    private long key(Plan plan) {
        Stream<Fingerprint> written = plan.placement().graph().effects().stream()
                .filter(effect -> effect.destination().isPresent())
                .map(effect -> subjects.of(effect.input()).key);
        Stream<Fingerprint> targets = plan.targets().stream()
                .map(target -> Fingerprint.of(target.table().toString()));
        return Stream.concat(written, targets)
                .reduce(Fingerprint.of(plan.kind().label()), Fingerprint::plus)
                .shape();
    }
}
