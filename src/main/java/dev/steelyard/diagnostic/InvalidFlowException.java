package dev.steelyard.diagnostic;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stops work on something that a user wrote wrongly. It has no diagnostics if the cause is already reported. */
public final class InvalidFlowException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Diagnostic> diagnostics;

    public InvalidFlowException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
        this.diagnostics = List.copyOf(diagnostics);
    }

    public InvalidFlowException(Span span, Code code, String message, @Nullable String hint) {
        this(List.of(new Diagnostic(span, code, message, hint)));
    }

    public static InvalidFlowException alreadyReported() {
        return new InvalidFlowException(List.of());
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
