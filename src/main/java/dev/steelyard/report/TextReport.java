package dev.steelyard.report;

import dev.steelyard.catalog.Field;
import dev.steelyard.diagnostic.Diagnostic;
import dev.steelyard.history.Recalled;
import dev.steelyard.place.StepPlacement;
import dev.steelyard.plan.Plan;
import dev.steelyard.plan.Task;
import dev.steelyard.run.Comparison;
import dev.steelyard.run.Outcome;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans and outcomes for a person to read. */
public final class TextReport {
    private TextReport() {}

    public static String explain(String flow, Plan plan, Recalled recalled) {
        return ExplainReport.text(flow, plan, recalled);
    }

    public static String run(String flow, Outcome outcome) {
        return RunReport.text(flow, outcome);
    }

    public static String compare(String flow, Comparison comparison) {
        List<Outcome> outcomes = comparison.outcomes();
        TextTable table = new TextTable(
                row(flow, outcomes, outcome -> outcome.plan().kind().label()), column -> column > 0);
        table.add(row("time", outcomes, outcome -> Figures.seconds(outcome.time())));
        table.add(row(
                "rows moved", outcomes, outcome -> Figures.count(outcome.moved().rows())));
        table.add(row(
                "bytes moved",
                outcomes,
                outcome -> Figures.bytes(outcome.moved().bytes())));
        List<StepPlacement> steps = outcomes.get(0).plan().steps();
        for (int index = 0; index < steps.size(); index++) {
            int step = index;
            table.add(row(
                    "  " + steps.get(step).id(),
                    outcomes,
                    outcome ->
                            String.join(", ", outcome.plan().steps().get(step).sites())));
        }
        long rows =
                comparison.rows().values().stream().mapToLong(Long::longValue).sum();
        String verdict = comparison.agrees()
                ? "The plans agree on all " + Figures.rows(rows) + ".\n"
                : "The plans give different rows.\n"
                        + comparison.differences().stream()
                                .map(TextReport::difference)
                                .collect(Collectors.joining());
        return table + "\n" + verdict + "No target was changed.\n";
    }

    public static String mistakes(List<Diagnostic> mistakes) {
        return mistakes.stream().map(mistake -> mistake + "\n").collect(Collectors.joining())
                + (mistakes.size() > 1 ? mistakes.size() + " mistakes\n" : "");
    }

    private static String difference(Comparison.Difference difference) {
        TextTable examples =
                new TextTable(difference.fields().stream().map(Field::name).toList(), column -> false);
        difference
                .examples()
                .forEach(row -> examples.add(row.stream().map(Figures::value).toList()));
        return "\nIn " + difference.step() + ", " + difference.having().label() + " has "
                + Figures.rows(difference.count()) + " that "
                + difference.lacking().label() + " lacks, such as:\n"
                + examples.toString().indent(2);
    }

    /** Paragraphs that each end in a line break, with a blank line between those that are not empty. */
    static String sections(String... sections) {
        return Stream.of(sections).filter(section -> !section.isEmpty()).collect(Collectors.joining("\n"));
    }

    static String transfers(List<Outcome.Movement> movements, String qualifier) {
        TextTable table = new TextTable(
                List.of("from", "to", qualifier + "rows", qualifier + "size", "in order to"),
                column -> column == 2 || column == 3);
        for (Outcome.Movement movement : movements) {
            Task.Transfer transfer = movement.transfer();
            table.add(
                    transfer.site().name(),
                    transfer.to().name(),
                    Figures.count(movement.moved().rows()),
                    Figures.bytes(movement.moved().bytes()),
                    transfer.purpose());
        }
        return movements.isEmpty() ? "No row moves between sites.\n" : table.toString();
    }

    private static List<String> row(String label, List<Outcome> outcomes, Function<Outcome, String> cell) {
        return Stream.concat(Stream.of(label), outcomes.stream().map(cell)).toList();
    }
}
