package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.Request;
import dev.steelyard.Steelyard;
import dev.steelyard.dialect.Dialects;
import dev.steelyard.it.LargeFlows;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import dev.steelyard.plan.Plan;
import dev.steelyard.site.ObjectRows;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Flows far longer than one query may be, on a thread with the usual stack. */
@Tag("placement")
class LargeFlowsTest {
    private static final long STACK_BYTES = 1 << 20;

    @ParameterizedTest
    @EnumSource
    void twoThousandStepsArePlanned(LargeFlows shape) throws Exception {
        try (Workspace workspace = workspace(Layout.H2_TO_POSTGRESQL, shape.flow(2000));
                Steelyard steelyard = new Steelyard(request(workspace))) {
            Plan plan = onOrdinaryStack(steelyard::plan);

            assertThat(plan.steps()).hasSizeGreaterThan(2000);
            assertThat(plan.steps().get(plan.steps().size() - 1).sites()).contains("dw");
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            SPLIT,         source, CHAIN,    600
            SPLIT,         target, DOUBLING, 300
            SPLIT,         engine, CHAIN,    900
            SPLIT,         engine, DOUBLING, 150
            H2_SPLIT,      source, DIAMONDS, 200
            H2_SPLIT,      target, LOOKUPS,  200
            MARIADB_SPLIT, source, WRITES,   160
            MARIADB_SPLIT, target, LOOKUPS,  160
            MARIADB_SPLIT, target, WIDE,     80
            """)
    void aLongFlowRuns(Layout layout, String plan, LargeFlows shape, int steps) throws Exception {
        try (Workspace workspace = workspace(layout, shape.flow(steps))) {
            onOrdinaryStack(() -> workspace.command("run", "--plan", plan)).exits(0);

            assertThat(workspace.dw().rows("select x - id, count(*), sum(id) from answer group by x - id"))
                    .isEqualTo(shape.gain(steps) + "|20|210\n");
        }
    }

    @Test
    void aSourceRunsAsMuchOfAChainAsOneQueryHolds() {
        try (Workspace workspace = workspace(Layout.SPLIT, LargeFlows.DOUBLING.flow(300))) {
            Result explained =
                    workspace.command("explain", "--plan", "source", "--json").exits(0);

            assertThat(explained.sites()).containsEntry("derive_200", "src").containsEntry("derive_300", "engine");
            assertThat(explained.out()).contains("too large for one query");
        }
    }

    @Test
    void theEndOfADeepSortedFlowIsPreviewedInOrder() throws Exception {
        String flow = LargeFlows.CHAIN.flow(2000).replaceFirst("facts}\n", "$0- sort: [id desc]\n");
        try (Workspace workspace = workspace(Layout.H2_SPLIT, flow);
                Steelyard steelyard = new Steelyard(request(workspace))) {
            StringBuilder shown = new StringBuilder();
            onOrdinaryStack(() -> {
                steelyard.preview(null, 2, fields -> new ObjectRows(fields, row -> shown.append(row)));
                return true;
            });

            assertThat(shown).hasToString("[20, 520][19, 519]");
        }
    }

    private static Workspace workspace(Layout layout, String flow) {
        Workspace workspace = new Workspace(layout).flow(flow);
        workspace.src().sql(LargeFlows.SOURCE_TABLES);
        workspace.dw().sql(LargeFlows.TARGET_TABLES);
        return workspace;
    }

    private static Request request(Workspace workspace) {
        return new Request(
                workspace.path("flow.yaml"), null, Map.of(), null, false, null, Dialects.builtIn(), Map.of());
    }

    private static <T> T onOrdinaryStack(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "ordinary", STACK_BYTES).start();
        return task.get();
    }
}
