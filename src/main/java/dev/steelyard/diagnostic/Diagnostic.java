package dev.steelyard.diagnostic;

import org.jspecify.annotations.Nullable;

/** One mistake: where it is, what it is, and what to try. */
public record Diagnostic(
        Span span, Code code, String message, @Nullable String hint) {
    @Override
    public String toString() {
        return span + ": " + code + ": " + message + (hint == null ? "" : "\n  hint: " + hint);
    }
}
