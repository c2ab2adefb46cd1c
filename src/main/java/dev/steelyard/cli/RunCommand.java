package dev.steelyard.cli;

import dev.steelyard.Steelyard;
import dev.steelyard.report.JsonReport;
import dev.steelyard.report.TextReport;
import dev.steelyard.run.Outcome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        sortOptions = false,
        description = "Run a flow. The writes to each database commit together or not at all.")
final class RunCommand extends FlowCommand {
    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--keep-staging",
            description = "If rejected rows fail the run, keep them and print the query that finds them.")
    private boolean keepStaging;

    @Option(
            names = "--refresh-caches",
            description = "Read the source of each persistent lookup cache, however young it is.")
    private boolean refreshCaches;

    @Override
    int execute(Steelyard steelyard) {
        if (refreshCaches) {
            steelyard.refreshCaches();
        }
        Outcome outcome = dryRun ? steelyard.dryRun(progress()) : steelyard.run(progress(), keepStaging);
        out().print(
                        json()
                                ? JsonReport.run(steelyard.flowName(), steelyard.runId(), outcome)
                                : TextReport.run(steelyard.flowName(), outcome)
                                        + (dryRun ? "This was a dry run: no target was changed.\n" : ""));
        return ExitStatus.DONE;
    }
}
