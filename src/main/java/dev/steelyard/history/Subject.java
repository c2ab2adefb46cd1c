package dev.steelyard.history;

import dev.steelyard.history.Entry.Lesson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that something can be learned about. All the nodes that must give as many, in any of the graphs that the search
 * tries, have the same subject.
 */
final class Subject {
    /** Later than that of each input. */
    final int order;

    final Fingerprint key;
    final long own;
    final Operator operator;
    final List<Subject> inputs;

    /** Whether an incremental read's mark decides the rows. */
    final boolean incremental;

    /** What the statistics make of the inputs' believed rows. */
    final double modelled;

    /** What the plan was made with. */
    double believed;

    /** What earlier runs learned of this very subject, at most with other dates. */
    @Nullable
    Lesson lesson;

    /** The lesson that made the belief differ from the model, which may be that of a like subject. */
    @Nullable
    Lesson applied;

    Subject(
            int order,
            Fingerprint key,
            long own,
            Operator operator,
            List<Subject> inputs,
            boolean atMark,
            double modelled) {
        this.order = order;
        this.key = key;
        this.own = own;
        this.operator = operator;
        this.inputs = inputs;
        this.incremental = atMark || inputs.stream().anyMatch(input -> input.incremental);
        this.modelled = Math.max(1, modelled);
        this.believed = this.modelled;
    }

    List<Double> believedInputs() {
        return inputs.stream().map(input -> input.believed).toList();
    }

    /** Where this changes much with a constant, the statistics can tell the two values apart. */
    double share() {
        return modelled
                / inputs.stream().mapToDouble(input -> input.believed).max().orElse(modelled);
    }

    boolean wasCounted() {
        return lesson != null && !lesson.counts().isEmpty();
    }

    /** The greater of two sizes over the lesser. */
    static double apart(double one, double other) {
        return Math.max(one, other) / Math.min(one, other);
    }
}
