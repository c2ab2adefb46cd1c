package dev.steelyard.diagnostic;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers mistakes, so that a user sees them all at once. */
public final class Diagnostics {
    private final Set<Diagnostic> found = new LinkedHashSet<>();

    public void add(Span span, Code code, String message, @Nullable String hint) {
        add(new Diagnostic(span, code, message, hint));
    }

    public void add(Diagnostic diagnostic) {
        found.add(diagnostic);
    }

    /** Runs a part of the work whose mistakes should not hide those of the other parts. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (InvalidFlowException e) {
            found.addAll(e.diagnostics());
            return Optional.empty();
        }
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    public List<Diagnostic> inFileOrder() {
        Comparator<Span> order =
                Comparator.comparing(Span::file).thenComparingInt(Span::line).thenComparingInt(Span::column);
        return found.stream()
                .sorted(Comparator.comparing(Diagnostic::span, order))
                .toList();
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new InvalidFlowException(inFileOrder());
        }
    }
}
