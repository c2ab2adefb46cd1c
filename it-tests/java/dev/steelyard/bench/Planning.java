package dev.steelyard.bench;

import com.google.common.math.Quantiles;
import dev.steelyard.it.LargeFlows;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.util.Locale;
import java.util.stream.IntStream;

/** Times explain on long flows, in this JVM and on an ordinary thread's stack. */
final class Planning {
    private static final int WARM_UPS = 5;
    private static final int RUNS = 3;

    private Planning() {}

    static void print() {
        System.out.println("| shape | 200 steps | 2,000 steps |\n|---|--:|--:|");
        try (Workspace workspace = new Workspace(Layout.SPLIT)) {
            workspace.src().sql(LargeFlows.SOURCE_TABLES);
            workspace.dw().sql(LargeFlows.TARGET_TABLES);
            for (LargeFlows shape : LargeFlows.values()) {
                workspace.flow(shape.flow(200));
                IntStream.range(0, WARM_UPS).forEach(run -> explain(workspace));
                double small = Quantiles.median()
                        .compute(IntStream.range(0, RUNS)
                                .mapToDouble(run -> explain(workspace))
                                .toArray());
                double large = explain(workspace.flow(shape.flow(2000)));
                System.out.printf(
                        Locale.ROOT, "| %s | %.2f | %.1f |%n", shape.name().toLowerCase(Locale.ROOT), small, large);
            }
        }
    }

    private static double explain(Workspace workspace) {
        long start = System.nanoTime();
        workspace.command("explain").exits(0);
        return (System.nanoTime() - start) / 1e9;
    }
}
