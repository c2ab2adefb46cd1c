package dev.steelyard.random;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A step of a random flow. Others refer to it by its key, such as §7, since its default id depends on its position.
 *
 * @param named whether it has an id of its own, which makes it a CTE
 * @param pinned whether it is pinned to the engine, which cuts the plan there
 */
record Step(String key, String kind, Phrase body, boolean named, boolean pinned) {
    static final Pattern REFERENCE = Pattern.compile("(§\\d+)(\\.[a-z_]+\\b)?");

    Step withBody(Phrase other) {
        return new Step(key, kind, other, named, pinned);
    }

    /** What it reads: keys, each with its output if it names one. */
    List<MatchResult> inputs() {
        return REFERENCE.matcher(body.toString()).results().toList();
    }

    boolean isWrite() {
        return kind.equals("write");
    }

    boolean isMovable() {
        return !isWrite() && !kind.equals("read");
    }
}
