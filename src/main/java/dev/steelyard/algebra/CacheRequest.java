package dev.steelyard.algebra;

import dev.steelyard.flow.Step;
import java.time.Duration;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A lookup's wish to keep its other input between runs. It is settled before any other rewrite, so no plan holds one.
 *
 * @param input a node that only the lookup reads
 * @param used the columns of it that the lookup needs
 * @param keys those that it compares for equality
 */
public record CacheRequest(Step step, Node input, ImmutableBitSet used, ImmutableBitSet keys, Duration maxAge)
        implements Effect {
    @Override
    public Effect withInput(Node other) {
        return new CacheRequest(step, other, used, keys, maxAge);
    }
}
