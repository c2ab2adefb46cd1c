package dev.steelyard.flow;

import org.jspecify.annotations.Nullable;

/** Loads a table, whose name may hold {@code ${parameter}}. */
public record Write(
        Text connection, Text table, Mode mode, @Nullable Text where, boolean create) implements Operation {
    public enum Mode {
        APPEND,
        REPLACE
    }
}
