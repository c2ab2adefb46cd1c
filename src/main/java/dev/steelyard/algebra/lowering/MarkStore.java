package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Mark;

/** Where marks are kept. */
@FunctionalInterface
public interface MarkStore {
    /** Changes nothing. Throws a {@link dev.steelyard.algebra.expression.Misuse} if the mark cannot be kept there. */
    Mark find(Mark.Key key);
}
