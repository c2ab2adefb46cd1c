package dev.steelyard.flow;

import java.util.List;

/** Fetches columns of the one row that matches each row of the stream. */
public record Lookup(Operation.Match match, List<Operation.Pick> fetch, Missing missing) implements Operation {
    public enum Missing {
        KEEP,
        DROP
    }
}
