package dev.steelyard.random;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.place.StepPlacement;
import dev.steelyard.run.RunFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How one run of a flow ended.
 *
 * @param problem what stopped it
 * @param rows those of each table that it wrote, sorted
 */
record Attempt(Ending ending, String problem, Map<String, List<String>> rows, List<StepPlacement> steps) {
    enum Ending {
        ROWS,
        /** As a run does on a bad value, or on a lookup's second match. */
        FAILED,
        /** A database could not make sense of its SQL, or the compiler itself threw. */
        BROKE,
        REFUSED
    }

    private static final Pattern BAD_SQL =
            Pattern.compile("(?i)(parser|binder|catalog|internal|not implemented) error|syntax");

    private Attempt(Ending ending, String problem) {
        this(ending, problem, Map.of(), List.of());
    }

    static Attempt stoppedBy(RuntimeException problem) {
        if (problem instanceof InvalidFlowException invalid
                && !invalid.diagnostics().isEmpty()) {
            return new Attempt(Ending.REFUSED, invalid.diagnostics().get(0).message());
        }
        if (problem instanceof RunFailure failure) {
            String state = String.valueOf(failure.refusal().sqlState());
            boolean broke = state.matches("(42|0A|XX).*")
                    || (!state.startsWith("22")
                            && BAD_SQL.matcher(failure.getMessage()).find());
            return new Attempt(
                    broke ? Ending.BROKE : Ending.FAILED, failure.refusal().getMessage() + " (" + state + ")");
        }
        return crashed(problem);
    }

    static Attempt crashed(Throwable problem) {
        return new Attempt(
                Ending.BROKE,
                Throwables.getStackTraceAsString(problem).lines().limit(12).collect(Collectors.joining("\n")));
    }

    /** The part of a run that belongs to a sample whose steps start at that position. A run that stopped has no parts. */
    Optional<Attempt> share(Sample sample, int first) {
        return ending == Ending.ROWS
                ? Optional.of(new Attempt(
                        ending,
                        problem,
                        Maps.toMap(sample.results(), rows::get),
                        steps.subList(first, first + sample.steps().size())))
                : Optional.empty();
    }

    /** The rows, a line each, or else the problem. */
    String text() {
        return problem
                + rows.values().stream()
                        .flatMap(List::stream)
                        .map(row -> row + "\n")
                        .collect(Collectors.joining());
    }

    /** What stays the same while a flow shrinks. */
    String gist() {
        String words = problem.lines().findFirst().orElse("").replaceAll("\"[^\"]*\"|'[^']*'|\\S*\\d\\S*", "_");
        return (ending + " " + words.substring(0, Math.min(words.length(), 60))).strip();
    }
}
