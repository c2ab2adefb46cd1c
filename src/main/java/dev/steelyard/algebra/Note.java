package dev.steelyard.algebra;

import org.jspecify.annotations.Nullable;

/**
 * What a rewrite did to a step, for {@code explain}.
 *
 * @param step the step's id
 * @param phrase what follows that id in a sentence, as in {@code runs before "enrich"}
 * @param doneBy the id of the step that now does this one's work too, if one does
 */
public record Note(String step, String phrase, @Nullable String doneBy) {
    public Note(String step, String phrase) {
        this(step, phrase, null);
    }

    @Override
    public String toString() {
        return step + " " + phrase;
    }
}
