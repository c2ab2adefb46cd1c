package dev.steelyard.algebra.expression;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.site.NotSaved;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A mistake in an expression, found where its position is not known. Whoever knows the position reports it. */
public final class Misuse extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;
    private final @Nullable String hint;

    public Misuse(Code code, String message, @Nullable String hint) {
        super(message);
        this.code = code;
        this.hint = hint;
    }

    public Code code() {
        return code;
    }

    static Misuse clash(String message) {
        return new Misuse(Code.TYPE_CLASH, message, "convert a value with cast(... as TYPE)");
    }

    /** Runs the work, and reports a misuse as what the subject, such as {@code step "paid"}, does at the position. */
    public static <T> T at(Span span, String subject, Supplier<T> work) {
        try {
            return work.get();
        } catch (Misuse e) {
            throw new InvalidFlowException(span, e.code, subject + " " + e.getMessage(), e.hint);
        } catch (NotSaved e) {
            throw new InvalidFlowException(span, Code.NOT_IN_CATALOG, subject + " " + e.getMessage(), NotSaved.HINT);
        }
    }
}
