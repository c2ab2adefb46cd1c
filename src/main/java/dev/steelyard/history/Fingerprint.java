package dev.steelyard.history;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/**
 * Digests of what is computed, in three parts that change at different paces. They are stored, so a change to how they
 * are worked out makes every history useless.
 *
 * @param shape the sources and operators, with each constant left out
 * @param constants the constants other than dates and marks
 * @param dates the dates and marks, which move on from run to run
 */
record Fingerprint(long shape, long constants, long dates) {
    static final Fingerprint NONE = new Fingerprint(0, 0, 0);

    /** Dates whose ages are within about this factor stand for the same kind of run. */
    private static final double AGE_FACTOR = 4;

    static Fingerprint of(String shape) {
        return new Fingerprint(digest(shape), 0, 0);
    }

    static Fingerprint ofConstant(String value) {
        return new Fingerprint(digest("?"), digest(value), 0);
    }

    /** Its rough age is part of the shape, which tells "since yesterday" from "since 1900". */
    static Fingerprint ofDate(String value, LocalDate day, LocalDate today) {
        long days = ChronoUnit.DAYS.between(day, today);
        long band = Long.signum(days) * (long) (Math.log(1.0 + Math.abs(days)) / Math.log(AGE_FACTOR));
        return new Fingerprint(digest("date " + band), 0, digest(value));
    }

    Fingerprint and(Fingerprint next) {
        return new Fingerprint(mix(shape, next.shape), mix(constants, next.constants), mix(dates, next.dates));
    }

    /** For parts whose order does not matter. */
    Fingerprint plus(Fingerprint other) {
        return new Fingerprint(shape + other.shape, constants + other.constants, dates + other.dates);
    }

    /** The same shape, with values that are new in each run. */
    Fingerprint movingWith(long run) {
        return new Fingerprint(shape, 0, run);
    }

    private static long digest(String text) {
        return Hashing.farmHashFingerprint64()
                .hashString(text, StandardCharsets.UTF_8)
                .asLong();
    }

    /** It is called for each column of each join, so it allocates nothing. */
    private static long mix(long first, long second) {
        long mixed = (Long.rotateLeft(first, 23) * 3 + second) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }
}
