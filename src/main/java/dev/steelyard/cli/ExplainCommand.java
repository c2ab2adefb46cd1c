package dev.steelyard.cli;

import dev.steelyard.Steelyard;
import dev.steelyard.plan.Plan;
import dev.steelyard.report.JsonReport;
import dev.steelyard.report.TextReport;
import picocli.CommandLine.Command;

@Command(
        name = "explain",
        sortOptions = false,
        description = "Show where each step would run, why, and how many rows would move.")
final class ExplainCommand extends FlowCommand {
    @Override
    int execute(Steelyard steelyard) {
        Plan plan = steelyard.plan();
        out().print(
                        json()
                                ? JsonReport.explain(steelyard.flowName(), plan)
                                : TextReport.explain(steelyard.flowName(), plan));
        return ExitStatus.DONE;
    }
}
