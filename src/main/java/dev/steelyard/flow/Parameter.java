package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/**
 * A declared parameter, with at most one of a default, a value and a query. It has no type if its declaration has a
 * mistake that has been reported.
 *
 * @param value an expression over earlier parameters
 */
public record Parameter(
        String name,
        Span span,
        @Nullable Text type,
        @Nullable Text defaultValue,
        @Nullable Text value,
        @Nullable Query query) {
    /** A SELECT in the database's own SQL, which gives one value. */
    public record Query(Text connection, Text sql) {}
}
