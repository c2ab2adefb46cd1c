package dev.steelyard.history;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a plan owes to earlier runs. */
public record Recalled(List<Rows> rows, List<Link> links, Optional<LastRun> lastRun) {
    public static final Recalled NOTHING = new Recalled(List.of(), List.of(), Optional.empty());

    /**
     * An estimate within a step that the history has changed.
     *
     * @param modelled what the statistics gave
     * @param counted false if the rows were inferred from a count further on
     */
    public record Rows(String step, long rows, long modelled, boolean counted, Duration age) {}

    /** A connection that has proved slow to read from, or else to write to. */
    public record Link(String site, boolean reading, double bytesPerSecond) {}

    /** Under the same plan. */
    public record LastRun(Duration time, Duration age) {}

    public boolean changes(String step) {
        return rows.stream().anyMatch(changed -> changed.step().equals(step));
    }
}
