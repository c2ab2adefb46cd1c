package dev.steelyard.flow;

import java.util.List;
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
        Operation operation = scope.isBroken() ? new Operation.Broken() : step.operation();
        return new Step(
                step.id(),
                step.named(),
                step.kind(),
                step.span(),
                inputs,
                step.at(),
                step.needs(),
                step.maxRejects(),
                operation);
    }
}
