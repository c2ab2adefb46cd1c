package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plans agree on flows that nobody thought of. -Dflows.first=SEED and -Dflows.count=N try others. */
@Tag("random")
class RandomFlowsTest {
    static LongStream seeds() {
        long first = Long.getLong("flows.first", 0);
        return LongStream.range(first, first + Long.getLong("flows.count", 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyPlanGivesTheSameRows(long seed) {
        Layout layout = List.of(Layout.values()).get(Math.floorMod(seed, Layout.values().length));
        // Random's first values are alike for neighbouring seeds.
        String flow = RandomFlow.of(seed * 0x9E3779B97F4A7C15L);
        try (Workspace workspace = new Workspace(layout)) {
            workspace.src().sql(RandomFlow.table(layout.source()));
            if (!layout.isOneDatabase()) {
                workspace.dw().sql(RandomFlow.table(layout.target()));
            }
            String plans = layout.isOneDatabase() ? "full,engine" : "source,target,balanced,engine";
            Result result = workspace.flow(flow).command("compare", "--plans", plans);
            assertThat(result.status())
                    .as("seed %d on %s:%n%s%s%n%s", seed, layout.label(), result.err(), flow, result.out())
                    .isZero();
        }
    }
}
