package dev.steelyard.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that give each row a number. */
public sealed interface Numbering extends Operation {
    /** With no top, every row is kept. */
    record Rank(List<Name> by, List<Text> orderBy, @Nullable Text top, Name as) implements Numbering {}

    /** The start counts only while the table that it continues is empty. */
    record Sequence(
            Name as,
            List<Text> orderBy,
            @Nullable Text start,
            @Nullable Text increment,
            @Nullable Counter continues) implements Numbering {}

    /** A column that holds the numbers given out so far. */
    record Counter(Text connection, Text table, Name column) {}
}
