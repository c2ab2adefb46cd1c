package dev.steelyard.algebra;

import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/**
 * Moves a mark on, in the transaction that loads the rows below it.
 *
 * @param input the new mark as text, or no row if it stays
 * @param scripted whether a script reads the mark when it runs, so that the value known now is of no account
 */
public record MarkAdvance(Node input, Mark mark, boolean scripted, String flow, RexNode runId) implements Effect {
    @Override
    public Step step() {
        return mark.key().step();
    }

    @Override
    public Effect withInput(Node other) {
        return new MarkAdvance(other, mark, scripted, flow, runId);
    }

    @Override
    public Optional<Site> destination() {
        return Optional.of(mark.key().site());
    }

    @Override
    public Turn turn() {
        return Turn.AFTER_WRITES;
    }
}
