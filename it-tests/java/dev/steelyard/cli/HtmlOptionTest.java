package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The file that --html writes, and those that it will not. */
@Tag("html")
class HtmlOptionTest {
    private final Workspace workspace = Shop.open();

    @AfterEach
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "compare"})
    void worksTogetherWithJson(String command) {
        Result result = page(command, "plan.html").exits(0);

        assertThat(result.json().get("flow").asText()).isEqualTo("flow");
        assertThat(workspace.path("plan.html")).content().startsWith("<!doctype html>");
    }

    @Test
    void anEarlierPageIsReplacedWhateverItsName() {
        page("explain", "report").exits(0);
        workspace.flow("name: second_thoughts\n" + Shop.READ + Shop.WRITE);

        page("explain", "report").exits(0);

        assertThat(workspace.path("report")).content().contains("second_thoughts");
    }

    /** The flow fails once it runs, with another status, so the refusal must have come first. */
    @ParameterizedTest
    @CsvSource({
        "missing/plan.html,   cannot be written",
        "sales.csv/plan.html, cannot be written",
        ".,                   is a folder",
        "flow.yaml,           is named as a flow or its connections are",
        "connections.yaml,    is named as a flow or its connections are",
        "to-flow.html,        is one of the command's inputs",
        "to-connections.html, exists and is not a page",
        "sales.csv,           exists and is not a page"
    })
    void aWrongFileIsRefusedBeforeAnythingRuns(String file, String problem) throws IOException {
        String flow = Shop.READ + "  - derive: {id: 1 / (600 - id)}\n" + Shop.WRITE;
        workspace.flow(flow).write("sales.csv", "id\n1\n");
        Path connections = workspace.path("connections.yaml");
        String before = Files.readString(connections);
        Files.createSymbolicLink(workspace.path("to-flow.html"), workspace.path("flow.yaml"));
        Files.createSymbolicLink(workspace.path("to-connections.html"), connections);

        Result result = page("compare", file).exits(2);

        assertThat(result.json().at("/errors/0/message").asText()).endsWith(problem);
        assertThat(workspace.path("flow.yaml")).hasContent(flow);
        assertThat(connections).hasContent(before);
        assertThat(workspace.path("sales.csv")).hasContent("id\n1\n");
    }

    @Test
    void aMistakeInTheFlowMakesNoPageAndKeepsTheLastOne() {
        workspace.flow(Shop.READ + "  - filter: ammount > 0\n" + Shop.WRITE).write("old.html", "last week");

        page("explain", "old.html").exits(2);
        page("explain", "new.html").exits(2);

        assertThat(workspace.path("old.html")).hasContent("last week");
        assertThat(workspace.path("new.html")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "compare"})
    void thePageHoldsNoSecretAndNoRow(String command) {
        workspace.write("connections.yaml", """
                src: &both
                  url: %s
                  user: %s
                  password: ${PASSWORD}
                  init_sql: set application_name = 'hush-init'
                dw: *both
                """.formatted(
                        workspace.src().url(), workspace.src().user()));
        workspace.environment().put("PASSWORD", "hush-password");

        page(command, "plan.html").exits(0);

        assertThat(workspace.path("plan.html")).content().contains("orders").doesNotContain("hush", "jdbc:", "note 1");
    }

    private Result page(String command, String file) {
        return workspace.command(
                command, "--json", "--html", workspace.path(file).toString());
    }
}
