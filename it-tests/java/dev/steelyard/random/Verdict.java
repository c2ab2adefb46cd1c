package dev.steelyard.random;

import dev.steelyard.it.Product;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a sample gave with every step in the engine, and under its own plan. */
record Verdict(Sample sample, Attempt reference, Attempt planned) {
    /** The kind of fault, if there is one. */
    Optional<String> fault() {
        boolean alike = reference.ending() == planned.ending()
                && switch (reference.ending()) {
                    case ROWS -> reference.rows().equals(planned.rows());
                    case FAILED -> sample.mayFail();
                    case BROKE, REFUSED -> false;
                };
        return alike ? Optional.empty() : Optional.of("engine: " + reference.gist() + "; planned: " + planned.gist());
    }

    /** A case file that expects what the engine gave. Only the tables and columns that the flow names are in it. */
    String asCase() {
        boolean engineGaveRows = reference.ending() == Attempt.Ending.ROWS;
        boolean engineAlone = !engineGaveRows && planned.ending() == Attempt.Ending.ROWS;
        return "Seed " + sample.seed() + ". " + (engineGaveRows ? "" : "The engine gave: " + reference.text() + "\n")
                + "The plan gave:\n" + planned.text().strip()
                + "\n-- options --\nargs: --now " + Bench.NOW + " --dialects " + Bench.SLOW_LINK
                + "\nmatrix: " + sample.layout().label() + "/"
                + sample.plan().name().toLowerCase(Locale.ROOT)
                + "\ncreates: " + String.join(" ", sample.results())
                + "\n-- src.sql --\n" + tables("src", sample.layout().source())
                + "-- dw.sql --\n" + tables("dw", sample.layout().target())
                + "-- flow.yaml --\n" + (engineAlone ? sample.reference() : sample.flow())
                + "-- check.sql --\n"
                + sample.results().stream()
                        .map(table -> "select * from " + table + ";\n")
                        .collect(Collectors.joining())
                + "-- expected --\n" + (engineGaveRows ? reference.text() : engineAlone ? planned.text() : "");
    }

    private String tables(String connection, Product product) {
        List<String> named = sample.words("col_\\w+");
        List<Column> columns = Table.COLUMNS.stream()
                .filter(column -> named.isEmpty() || named.contains(column.name()))
                .toList();
        return sample.tablesRead().stream()
                .filter(table -> table.connection().equals(connection))
                .map(table -> table.create(product, columns) + table.insert(columns))
                .collect(Collectors.joining());
    }
}
