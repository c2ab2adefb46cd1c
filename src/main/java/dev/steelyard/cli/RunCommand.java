package dev.steelyard.cli;

import dev.steelyard.Steelyard;
import dev.steelyard.report.JsonReport;
import dev.steelyard.report.TextReport;
import dev.steelyard.run.Outcome;
import picocli.CommandLine.Command;

@Command(
        name = "run",
        sortOptions = false,
        description = "Run a flow. The writes to each database commit together or not at all.")
final class RunCommand extends FlowCommand {
    @Override
    int execute(Steelyard steelyard) {
        Outcome outcome = steelyard.run(progress());
        out().print(
                        json()
                                ? JsonReport.run(steelyard.flowName(), steelyard.runId(), outcome)
                                : TextReport.run(steelyard.flowName(), outcome));
        return ExitStatus.DONE;
    }
}
