package dev.steelyard;

import dev.steelyard.algebra.Mark;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.lowering.Marks;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.plan.StateTables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** A flow's marks: one for each incremental read in each database that it loads. */
public record State(List<Mark> marks) {
    /** Sets marks in every database, by the id of their step. The empty id stands for the only one. */
    public State set(Map<String, String> values) {
        Map<Mark, String> changes = new LinkedHashMap<>();
        values.forEach((step, value) -> {
            for (Mark mark : of(step)) {
                RexNode parsed = Misuse.at(Span.COMMAND_LINE, "--set", () -> Marks.parse(mark, value));
                changes.put(mark, parsed instanceof RexLiteral literal ? Literals.format(literal) : value.strip());
            }
        });
        changes.forEach((mark, value) -> StateTables.of(mark).set(value));
        return new State(marks.stream()
                .map(mark -> changes.containsKey(mark) ? mark.at(changes.get(mark)) : mark)
                .toList());
    }

    /** Forgets every mark, so that the next run reads all rows. */
    public State reset() {
        marks.stream()
                .filter(mark -> mark.value() != null)
                .forEach(mark -> StateTables.of(mark).set(null));
        return new State(marks.stream().map(mark -> mark.at(null)).toList());
    }

    /** The latest runs that committed with each mark. */
    public Map<Mark, List<StateTables.Run>> history(int runs) {
        Map<Mark, List<StateTables.Run>> history = new LinkedHashMap<>();
        marks.forEach(mark -> history.put(mark, StateTables.of(mark).runs(runs)));
        return history;
    }

    private List<Mark> of(String step) {
        List<String> steps =
                marks.stream().map(mark -> mark.key().step().id()).distinct().toList();
        String wanted = step.isEmpty() && steps.size() == 1 ? steps.get(0) : step;
        if (!steps.contains(wanted)) {
            throw new InvalidFlowException(
                    Span.COMMAND_LINE,
                    Code.UNKNOWN_STEP,
                    "--set" + (step.isEmpty() ? " needs STEP=VALUE" : " names \"" + step + "\", which has no mark"),
                    steps.isEmpty()
                            ? "the flow has no incremental read"
                            : Hints.choose(step, steps, "steps with marks"));
        }
        return marks.stream()
                .filter(mark -> mark.key().step().id().equals(wanted))
                .toList();
    }
}
