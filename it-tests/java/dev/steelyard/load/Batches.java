package dev.steelyard.load;

import dev.steelyard.it.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** What the property tests share: rows as SQL and as text, and random picks. */
final class Batches {
    private Batches() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String plan(Random random) {
        return pick(random, List.of("full", "full", "target", "source", "balanced"));
    }

    static void fill(Workspace workspace, List<List<Object>> rows) {
        workspace
                .src()
                .sql("delete from batch;"
                        + rows.stream()
                                .map(row -> row.stream()
                                        .map(value ->
                                                value instanceof String ? "'" + value + "'" : String.valueOf(value))
                                        .collect(Collectors.joining(", ", "insert into batch values (", ");")))
                                .collect(Collectors.joining()));
    }

    static String line(Object... values) {
        return Arrays.stream(values)
                .map(value -> value == null ? "NULL" : value.toString())
                .collect(Collectors.joining("|"));
    }
}
