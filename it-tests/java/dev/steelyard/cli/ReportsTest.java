package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What explain says of a plan's cost, and run of its estimates and times. */
@Tag("placement")
class ReportsTest {
    private static final String FLOW = """
            steps:
            - {id: orders, read: {connection: src, table: orders}}
            - {id: few, filter: id * id <= 400}
            - {id: wider, derive: {twice: id + id}}
            - {id: out, write: {connection: dw, table: answer, create: true}}
            """;

    private Workspace workspace;

    @AfterEach
    void discard() {
        workspace.close();
    }

    @Test
    void explainWeighsThePlanAgainstTheOthers() {
        open(Layout.SPLIT, FLOW);
        JsonNode plan = workspace.command("explain", "--json").exits(0).json();

        assertThat(plan.get("runners_up").findValuesAsText("plan"))
                .containsExactlyInAnyOrder("engine", "source", "target", "full");
        assertThat(plan.get("runners_up").findValues("estimated_seconds"))
                .map(JsonNode::asDouble)
                .isSorted()
                .allMatch(seconds -> seconds >= plan.get("estimated_seconds").asDouble());
        assertThat(workspace.command("explain").exits(0).out())
                .containsPattern("is estimated to take [\\d.]+ s")
                .containsPattern("(?m)^engine +[\\d.]+ s +[\\d.,]+ times as long$");
    }

    @Test
    void runHoldsEstimatesAgainstCountsAndAccountsForItsTime() {
        open(Layout.SPLIT, FLOW);
        JsonNode run = workspace.command("run", "--json").exits(0).json();

        assertThat(run.get("steps").findValuesAsText("actual_rows")).containsExactly("null", "20", "20", "20");
        assertThat(run.at("/transfers/0/estimated_rows").asLong()).isGreaterThan(200);
        assertThat(run.get("times"))
                .anyMatch(time -> time.get("site").asText().equals("src")
                        && time.get("to").asText().equals("dw"));
        assertThat(run.get("times").findValuesAsText("purpose")).contains("commit");
        assertThat(workspace.command("run").exits(0).out())
                .containsPattern("(?m)^few +[\\d,]+ +20 +\\d+ times too high$")
                .containsPattern("(?m)^ *time +share +where +in order to$");
    }

    /** Nothing moves, and a merge's counts do not tell how many rows it was given. */
    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SAME"})
    void rowsAreCountedAsTheyAreStaged(Layout layout) {
        open(layout, FLOW.replace("create: true", "mode: merge, keys: [id], staging: always"));
        workspace.dw().sql("create table answer(id int primary key, twice bigint)");

        assertThat(workspace
                        .command("run", "--json")
                        .exits(0)
                        .json()
                        .at("/steps/1/actual_rows")
                        .asLong())
                .isEqualTo(20);
    }

    @Test
    void aLongFlowShowsOnlyItsWorstEstimates() {
        String derives = IntStream.range(0, 30)
                .mapToObj(n -> "- derive: {c" + n + ": id}\n")
                .collect(Collectors.joining());
        open(Layout.H2_SAME, FLOW.replace("- {id: out", derives + "- {id: out"));

        assertThat(workspace.command("run").exits(0).out())
                .containsOnlyOnce("times too high")
                .contains("and 32 more");
    }

    private void open(Layout layout, String flow) {
        workspace = new Workspace(layout).flow(flow);
        workspace
                .src()
                .sql("create table orders as select n as id from generate_series(1, 3000) as numbers(n); analyze");
    }
}
