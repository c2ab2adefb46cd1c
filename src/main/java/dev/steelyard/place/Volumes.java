package dev.steelyard.place;

import com.google.common.collect.Streams;
import dev.steelyard.algebra.Node;
import dev.steelyard.flow.Operation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Filter;

/** Says how the nodes of one step are estimated to change the number of rows. */
record Volumes(Estimates estimates) {
    private static final double NOTABLE_FACTOR = 2;

    /** The nodes of other steps that a step reads. */
    static List<Node> inputs(List<Node> step) {
        return step.stream()
                .flatMap(node -> node.inputs().stream())
                .filter(input -> !step.contains(input))
                .distinct()
                .toList();
    }

    long rows(Node node) {
        return Math.round(estimates.of(node).rows());
    }

    Optional<String> growth(List<Node> step) {
        long before = largestInput(step);
        long after = rows(step.get(step.size() - 1));
        return after > before * NOTABLE_FACTOR
                ? Optional.of(String.format(Locale.ROOT, "makes about %,d rows from %,d", after, before))
                : Optional.empty();
    }

    Optional<String> shrinkage(List<Node> step) {
        Node last = step.get(step.size() - 1);
        List<Node> inputs = inputs(step);
        if (last.step().operation() instanceof Operation.Filter) {
            double percent = 100 * share(step);
            // It may have moved ahead of the step above it in the file.
            String whose = inputs.size() == 1 ? " of \"" + inputs.get(0).step().id() + "\"" : "";
            return Optional.of((percent < 1 ? "keeps under 1%" : "keeps about " + Math.round(percent) + "%")
                    + " of the rows" + whose);
        }
        if (rows(last) * NOTABLE_FACTOR >= largestInput(step)) {
            return Optional.empty();
        }
        if (inputs.size() > 1 && last.step().inputs().size() == 1) {
            // An aggregate that starts before a join meets its own rows again after it.
            inputs = inputs.stream()
                    .filter(input ->
                            Streams.stream(input.inputsFirst(node -> false)).noneMatch(step::contains))
                    .toList();
        }
        String before = inputs.stream().map(this::count).collect(Collectors.joining(" and "));
        return Optional.of(
                inputs.size() == 1
                        ? "reduces about " + before + " rows to " + count(last)
                        : "combines about " + before + " rows into " + count(last));
    }

    private String count(Node node) {
        return String.format(Locale.ROOT, "%,d", rows(node));
    }

    /** A filter may have been split into its conjuncts, and each pushed down by itself. */
    private double share(List<Node> filter) {
        return filter.stream()
                .filter(node -> node.rel() instanceof Filter)
                .mapToDouble(node ->
                        estimates.of(node).rows() / estimates.of(node.input()).rows())
                .reduce(1, (a, b) -> a * b);
    }

    private long largestInput(List<Node> step) {
        return inputs(step).stream().mapToLong(this::rows).max().orElse(0);
    }
}
