package dev.steelyard.flow;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step that has been read but not yet tied to its inputs.
 *
 * @param step with no inputs yet
 * @param form null if the operation is unknown or unsupported
 * @param followsAbove whether its stream is the step above
 * @param references the inputs that it names, in order
 */
record Draft(Step step, Operations.@Nullable Form form, boolean followsAbove, List<Text> references, Scope scope) {

    Step finish(List<Step.Input> inputs) {
        return step.with(inputs, step.at(), scope.isBroken() ? new Operation.Broken() : step.operation());
    }

    Draft fedBy(Text stream) {
        return new Draft(
                step,
                form,
                false,
                Stream.concat(Stream.of(stream), references.stream()).toList(),
                scope);
    }

    Draft pinnedTo(Text place) {
        return new Draft(step.with(step.inputs(), place, step.operation()), form, followsAbove, references, scope);
    }

    /** Those with a name, as in {@code ID.rejects}. */
    List<String> outputs() {
        return step.operation() instanceof Route route
                ? route.outputs()
                : form == null ? List.of() : form.outputs().known();
    }
}
