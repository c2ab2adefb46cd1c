package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** A declared parameter. It has no type if its declaration has a mistake that has been reported. */
public record Parameter(
        String name,
        Span span,
        @Nullable Text type,
        @Nullable Text defaultValue) {}
