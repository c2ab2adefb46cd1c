package dev.steelyard.algebra;

import dev.steelyard.flow.RejectLimit;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a step's rejected rows.
 *
 * @param read whether a step reads them
 */
public record Rejection(boolean read, @Nullable RejectLimit limit) {
    public static final String REASON = "reject_reason";

    /** Whether a run can succeed with a rejected row. */
    public boolean isTolerated() {
        return read || limit != null;
    }
}
