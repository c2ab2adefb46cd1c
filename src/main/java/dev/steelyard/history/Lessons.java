package dev.steelyard.history;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.history.Entry.Lesson;
import dev.steelyard.run.Counts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns one run's counts into lessons. */
final class Lessons {
    private static final int COUNTS_KEPT = 4;
    private static final double NOTABLE_RISE = 2;

    private final List<Subject> subjects;
    private final Map<Subject, List<Double>> series = new HashMap<>();
    private final Blame blame;

    Lessons(Graph graph, Subjects known, Counts counts) {
        Map<Subject, Double> held = new HashMap<>();
        for (Node node : graph.nodes()) {
            Subject subject = known.of(node);
            double count = counts.wasCutShort(node)
                    ? Math.max(subject.believed, 2.0 * Effect.Keys.MOST)
                    : counts.of(node).orElse(-1);
            // An incremental run that finds nothing new says nothing of the next that does.
            if (count > 0 || (count == 0 && !subject.incremental)) {
                List<Double> recent = recent(subject, Math.max(1, count));
                series.put(subject, recent);
                held.put(subject, settled(subject, recent));
            }
        }
        this.subjects = Blame.behind(graph.nodes().stream().map(known::of).toList(), subject -> true, subject -> true);
        this.blame = new Blame(subjects, held);
    }

    /** The best guess at a subject's rows in this run. */
    double rows(Subject subject) {
        return blame.of(subject);
    }

    Ledger.Update update(Instant now) {
        List<Entry> entries = new ArrayList<>();
        List<Object> superseded = new ArrayList<>();
        for (Subject subject : subjects) {
            Lesson old = subject.lesson;
            List<Double> basis = subject.operator.isSource() ? List.of(subject.modelled) : blame.inputs(subject);
            boolean moved =
                    rows(subject) != subject.believed || !blame.inputs(subject).equals(subject.believedInputs());
            boolean isGuess = old != null && !subject.wasCounted();
            // What an operator makes of no rows tells nothing about it.
            boolean starved = !subject.operator.isSource() && basis.get(0) <= 1;
            if (!starved && (series.containsKey(subject) || moved || isGuess)) {
                Lesson stale = series.containsKey(subject) || isGuess ? null : old;
                entries.add(new Lesson(
                        subject.key,
                        stale == null ? now : stale.time(),
                        subject.own,
                        rows(subject),
                        subject.share(),
                        basis,
                        stale == null ? series.getOrDefault(subject, List.of()) : List.of(rows(subject))));
                Stream.ofNullable(old).map(Lesson::key).forEach(superseded::add);
            }
        }
        return new Ledger.Update(entries, superseded);
    }

    /** The earlier counts, brought to the scale of today's tables, and then this one. */
    private static List<Double> recent(Subject subject, double count) {
        Stream<Double> earlier = Stream.ofNullable(subject.lesson)
                .flatMap(lesson -> lesson.counts().stream()
                        .skip(Math.max(0, lesson.counts().size() - COUNTS_KEPT + 1))
                        .map(rows -> rows * subject.believed / lesson.rows()));
        return Stream.concat(earlier, Stream.of(count)).toList();
    }

    /**
     * The latest count is believed, unless the counts go up and down. Then the greatest is: a plan for many rows copes with few,
     * and it stays the same from run to run.
     */
    private static double settled(Subject subject, List<Double> counts) {
        boolean swings = IntStream.range(1, counts.size())
                .anyMatch(index -> counts.get(index) > NOTABLE_RISE * counts.get(index - 1));
        double rows = swings ? Collections.max(counts) : counts.get(counts.size() - 1);
        // A belief just under the most keys that are sent must not hide a list just over it.
        boolean same = Subject.apart(rows, subject.believed) <= Recall.CLOSE
                && rows > Effect.Keys.MOST == subject.believed > Effect.Keys.MOST;
        return same && subject.applied != null ? subject.believed : rows;
    }
}
