package dev.steelyard.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that turn values into rows, or rows into columns. */
public sealed interface Reshaping extends Operation {
    record Series(Name as, Text start, Text stop, @Nullable Text increment) implements Reshaping {}

    record Unnest(Assignment array) implements Reshaping {}

    /** Each of the values is a new column and what {@code on} is for its rows. */
    record Pivot(List<Group> by, Text on, List<Assignment> values, Text compute) implements Reshaping {}

    /** A column's alias stands for it in the name column. */
    record Unpivot(List<Pick> columns, Name name, Name value) implements Reshaping {}
}
