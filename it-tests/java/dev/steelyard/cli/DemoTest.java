package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("demo")
class DemoTest {
    private final Workspace workspace = new Workspace(Layout.H2_SAME);
    private final Path folder = workspace.path("my demo");
    private final Path flow = folder.resolve("revenue.yaml");

    @AfterEach
    void close() {
        workspace.close();
    }

    @Test
    void showsBothPlansAndLeavesAFlowThatRuns() {
        String tour = demo("--scale=0.002").out();

        assertThat(tour)
                .containsPattern("per_customer +shop +engine")
                .containsPattern("per_segment +warehouse +engine")
                .contains("group by", "rows moved", "The plans agree on all 5 rows.", "steelyard run '" + flow + "'");
        assertThat(tour.lines()).hasSizeLessThan(130);
        assertThat(workspace
                        .steelyard("run", flow.toString(), "--json")
                        .exits(0)
                        .json()
                        .at("/writes/0/inserted")
                        .asInt())
                .isEqualTo(5);
    }

    @Test
    void keepsAnEditedFlowAndReusesTheData() throws IOException {
        demo("--scale=0.001");
        String edited = Files.readString(flow).replace("by: [segment]", "").replace("# at: engine", "at: engine");
        Files.writeString(flow, edited);

        Result again = demo("--json");

        assertThat(again.err()).startsWith("Reusing");
        assertThat(again.json().get("scale").asText()).isEqualTo("0.001");
        assertThat(again.json().at("/writes/0/rows").asInt()).isEqualTo(1);
        assertThat(flow).hasContent(edited);
    }

    @Test
    void remakesWhatAnInterruptedDemoLeftAndDataOfAnotherScale() {
        workspace.write("my demo/tpch-data.partial/shop.mv.db", "half a database");

        assertThat(demo("--scale=0.001").err()).startsWith("Making");
        assertThat(demo("--scale=0.002").err()).startsWith("Making");
        assertThat(folder.resolve("tpch-data.partial")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "NaN", "1e9", "big"})
    void refusesAScaleThatMakesNoSense(String scale) {
        assertThat(workspace
                        .steelyard("demo", "--folder=" + folder, "--scale=" + scale)
                        .exits(2)
                        .err())
                .contains("--scale");
        assertThat(folder).doesNotExist();
    }

    @Test
    void refusesAFolderThatIsAFile() {
        Path file = workspace.write("taken", "");

        assertThat(workspace
                        .steelyard("demo", "--folder=" + file, "--json")
                        .exits(2)
                        .json()
                        .at("/errors/0/hint")
                        .asText())
                .contains("--folder");
    }

    private Result demo(String option) {
        return workspace.steelyard("demo", "--folder=" + folder, option).exits(0);
    }
}
