package dev.steelyard.report;

import dev.steelyard.history.Recalled;
import dev.steelyard.plan.Plan;
import dev.steelyard.plan.Task;
import dev.steelyard.run.Comparison;
import dev.steelyard.site.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The demo's tour: where the balanced plan puts each step, what each plan asks of the databases, and what to try next. */
public final class DemoReport {
    private DemoReport() {}

    /** The plan is that of a real run, since a comparison loads only stand-ins. The engine plan is compared second. */
    public static String of(String flow, Path file, String launcher, Plan balanced, Comparison comparison) {
        Plan engine = comparison.outcomes().get(1).plan();
        return heading("Where each step runs")
                + TextReport.explain(flow, balanced, Recalled.NOTHING)
                + heading("The queries of the balanced plan")
                + sql(balanced.tasks(Task.Phase.WORK).stream()
                        .filter(task -> task.sql().contains("select")))
                + heading("The engine plan asks the databases for whole columns, and does the rest itself")
                + sql(engine.transfers().stream()
                        .filter(task -> !task.site().name().equals(Site.ENGINE)))
                + heading("Side by side: one timed run of each, after a warm-up")
                + TextReport.compare(flow, comparison)
                + heading("Your turn")
                + next(quoted(launcher), quoted(file.toString()));
    }

    private static String sql(Stream<? extends Task> tasks) {
        return tasks.map(task -> "-- " + task.site().name() + ": " + task.purpose() + "\n" + task.sql() + ";\n")
                .collect(Collectors.joining("\n"));
    }

    private static String next(String launcher, String file) {
        TextTable commands = new TextTable(List.of("${EDITOR:-vi} " + file, "# change the flow"), column -> false);
        commands.add(launcher + " explain " + file, "# where each step runs, and why");
        commands.add(launcher + " compile " + file, "# all of the SQL");
        commands.add(launcher + " preview " + file, "# the rows");
        commands.add(launcher + " compare " + file, "# time the plans again");
        commands.add(launcher + " run " + file, "# load the warehouse");
        return commands.toString().indent(2);
    }

    private static String heading(String title) {
        return "\n== " + title + " ==\n\n";
    }

    /** As a POSIX shell needs it. */
    private static String quoted(String word) {
        return word.matches("[\\w./+,:@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
