package dev.steelyard.dialect;

import java.util.Locale;

/** The constants of the cost model, each in nanoseconds for the unit that it names. */
public enum Cost {
    EXPORT_NS_PER_BYTE,
    STAGE_NS_PER_BYTE,
    WORK_NS_PER_ROW,
    /** For a join that has to try every pair of rows. */
    LOOP_NS_PER_PAIR,
    /** Paid once if any work runs there. */
    START_NS;

    String key() {
        return "cost." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
