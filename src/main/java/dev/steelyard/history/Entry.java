package dev.steelyard.history;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One line of the history. */
public sealed interface Entry {
    /** A monthly flow gets the whole of last month's lesson. */
    Duration FRESH = Duration.ofDays(35);

    Duration FORGOTTEN = Duration.ofDays(100);

    /** A later entry replaces one with the same key. */
    Object key();

    Instant time();

    /** How much it still counts, from 1 to 0. */
    default double weight(Instant now) {
        double left = (double) FORGOTTEN.minus(Duration.between(time(), now)).toSeconds()
                / FORGOTTEN.minus(FRESH).toSeconds();
        return Math.max(0, Math.min(1, left));
    }

    /**
     * The rows that an operator gives.
     *
     * @param own the digest of the operator's own constants, without those of its inputs
     * @param basis the rows of its inputs at the time; for a source, what the statistics gave
     * @param share the part of its largest input that the statistics said it would give
     * @param counts the last few, oldest first; there are none if the rows were inferred from a count further on
     */
    record Lesson(
            Fingerprint key, Instant time, long own, double rows, double share, List<Double> basis, List<Double> counts)
            implements Entry {}

    /** The time that each byte takes to or from one connection, beyond its rates. */
    record Link(String key, Instant time, double nanoseconds) implements Entry {}

    /** The last run of a flow under one plan. */
    record Run(Long key, Instant time, double seconds) implements Entry {}

    /** A line of a kind that a later release has added. */
    record Unknown(String key, Instant time) implements Entry {}
}
