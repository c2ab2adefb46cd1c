package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step.
 *
 * @param named whether the user gave the id
 * @param needs the ids of the writes whose effect a read must see
 * @param kind the operation's key, such as {@code filter}
 * @param inputs the stream first, then the {@code with} of a join or lookup; for a union, its list; none for a source
 */
public record Step(
        String id,
        boolean named,
        String kind,
        Span span,
        List<Input> inputs,
        @Nullable Text at,
        List<Text> needs,
        @Nullable RejectLimit maxRejects,
        Operation operation) {

    public Step {
        inputs = List.copyOf(inputs);
    }

    /** The stream passes by a step that gives none. */
    public boolean givesRows() {
        return !kind.equals("execute");
    }

    /** An output of a step that exists. Its main output has no name. */
    public record Input(String step, @Nullable String output, Span span) {}
}
