package dev.steelyard.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Works out every subject's rows from the few that were counted. A count's surprise is shared among the uncounted operators
 * behind it, by how doubtful each is. Were only the counted one corrected, the next plan would cut the query one operator
 * earlier, and be as wrong.
 */
final class Blame {
    /** A filter that is merely suspected still drops this share, or the next plan would see no reason to push it. */
    private static final double SUSPECT_SHARE = 0.5;

    /** The natural logarithm of the greatest error that is looked for. */
    private static final double WIDEST = 60;

    private static final int HALVINGS = 32;

    /** One way to explain a surprise: each subject's part in it, and the most of its input that a suspect may keep. */
    private record Theory(ToDoubleFunction<Subject> parts, double ceiling) {}

    private final Map<Subject, Double> counts;
    private final Map<Subject, Double> rows = new HashMap<>();

    /** The subjects include their inputs, and come after them. */
    Blame(List<Subject> subjects, Map<Subject, Double> counts) {
        this.counts = counts;
        subjects.stream().filter(counts::containsKey).forEach(this::explain);
        for (Subject subject : subjects) {
            if (!rows.containsKey(subject)) {
                rows.put(subject, expected(subject));
            }
        }
        // An input that an earlier count has settled may be too small for a later one.
        for (int index = subjects.size() - 1; index >= 0; index--) {
            Subject subject = subjects.get(index);
            if (subject.operator.isCapped() && !counts.containsKey(subject.inputs.get(0))) {
                rows.merge(subject.inputs.get(0), of(subject), Math::max);
            }
        }
    }

    double of(Subject subject) {
        return requireNonNull(rows.get(subject));
    }

    List<Double> inputs(Subject subject) {
        return subject.inputs.stream().map(this::of).toList();
    }

    private void explain(Subject counted) {
        double count = requireNonNull(counts.get(counted));
        List<Subject> region = behind(List.of(counted), subject -> !rows.containsKey(subject), subject -> true);
        Theory none = new Theory(subject -> 0, 1);
        double expected = suppose(region, none, 0);
        if (Subject.apart(expected, count) > Recall.CLOSE) {
            double direction = count > expected ? WIDEST : -WIDEST;
            Theory theory = theories(counted, region, count > expected).stream()
                    .filter(each -> (suppose(region, each, direction) - count) * direction >= -1)
                    .findFirst()
                    .orElse(none);
            double near = 0;
            double far = direction;
            for (int halving = 0; halving < HALVINGS; halving++) {
                double middle = (near + far) / 2;
                if ((suppose(region, theory, middle) - count) * direction >= 0) {
                    far = middle;
                } else {
                    near = middle;
                }
            }
            suppose(region, theory, far);
        }
        rows.put(counted, count);
    }

    /** The likeliest first. The last doubts what was measured, for a count that nothing else can explain. */
    private static List<Theory> theories(Subject counted, List<Subject> region, boolean tooMany) {
        // The number of groups says little of the rows that went into them.
        Set<Subject> near = new HashSet<>(behind(
                List.of(counted), new HashSet<>(region)::contains, subject -> subject.operator != Operator.REDUCTION));
        ToDoubleFunction<Subject> doubt = subject -> doubt(subject, counted, tooMany);
        return List.of(
                new Theory(subject -> near.contains(subject) ? doubt.applyAsDouble(subject) : 0, SUSPECT_SHARE),
                new Theory(doubt, 1),
                new Theory(
                        subject -> subject.operator.isSource()
                                        || (subject.equals(counted) && subject.operator == Operator.REDUCTION)
                                ? 1
                                : subject.operator.doubt / 10,
                        1));
    }

    private static double doubt(Subject subject, Subject counted, boolean tooMany) {
        // To take a source for small on a guess would invite the next plan to move all of it.
        if (subject.operator.isSource() && !tooMany) {
            return 0;
        }
        // What was counted before is in doubt only if the data has changed since.
        if (subject.wasCounted() && !counted.wasCounted()) {
            return 0;
        }
        // An earlier guess is part of what made another count come out right.
        if (subject.lesson != null && !counted.wasCounted()) {
            return subject.operator.doubt / 10;
        }
        return subject.operator.isSource() && subject.applied != null
                ? Operator.GUESSED_SOURCE.doubt
                : subject.operator.doubt;
    }

    /** Sets the region's rows as if each estimate were out by its part of an error, and gives those of its last subject. */
    private double suppose(List<Subject> region, Theory theory, double error) {
        Subject counted = region.get(region.size() - 1);
        for (Subject subject : region) {
            double expected = expected(subject);
            double supposed = subject.operator.capped(
                    expected * Math.exp(error * theory.parts().applyAsDouble(subject)), inputs(subject));
            if (subject.operator == Operator.FILTER && !subject.equals(counted)) {
                supposed = Math.min(supposed, Math.max(expected, theory.ceiling() * of(subject.inputs.get(0))));
            }
            rows.put(subject, Math.min(supposed, Float.MAX_VALUE));
        }
        return of(counted);
    }

    /** A count stands when the input's rows change only because a guess at them was put right. */
    private double expected(Subject subject) {
        return subject.wasCounted()
                        && subject.operator != Operator.UNION
                        && subject.inputs.stream().anyMatch(input -> counts.containsKey(input) && !input.wasCounted())
                ? subject.operator.capped(subject.believed, inputs(subject))
                : subject.operator.scale(subject.believed, subject.believedInputs(), inputs(subject));
    }

    /** The subjects that these are computed from, and themselves, inputs first. */
    static List<Subject> behind(Collection<Subject> roots, Predicate<Subject> included, Predicate<Subject> crossed) {
        Set<Subject> found = new HashSet<>();
        Deque<Subject> pending = new ArrayDeque<>(roots);
        while (!pending.isEmpty()) {
            Subject subject = pending.pop();
            if (included.test(subject) && found.add(subject) && crossed.test(subject)) {
                pending.addAll(subject.inputs);
            }
        }
        return found.stream()
                .sorted(Comparator.comparingInt(subject -> subject.order))
                .toList();
    }
}
