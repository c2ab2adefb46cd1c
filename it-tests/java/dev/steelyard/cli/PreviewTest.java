package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cli")
class PreviewTest {
    private final Workspace workspace = Shop.open();

    @AfterEach
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @EnumSource
    void keepsAnOrderThroughLaterSteps(PlanKind plan) {
        workspace.flow("""
                steps:
                  - {id: same, read: {connection: src, table: orders}}
                  - read: {connection: src, table: orders}
                  - sort: [placed desc]
                  - filter: mod(id, 2) = 1
                  - select: [id]
                  - lookup: {with: same, using: [id], fetch: [note]}
                  - drop: [id]
                """ + Shop.WRITE);

        JsonNode rows = workspace
                .command("preview", "--limit=3", "--plan", plan.label(), "--json")
                .exits(0)
                .json();

        assertThat(rows.findValuesAsText("note")).containsExactly("note 599", "note 597", "note 595");
    }

    @Test
    void limit0GivesEveryRow() {
        assertThat(workspace.command("preview", "--limit=0", "--json").exits(0).json())
                .hasSize(600);
        assertThat(workspace.command("preview", "--limit=0").exits(0).out())
                .hasLineCount(602)
                .endsWith("(600 rows)\n");
    }

    @Test
    void noRowsAreAnEmptyArrayOrJustTheHeadings() {
        workspace.flow(Shop.READ + "  - filter: id < 0");

        assertThat(workspace.command("preview", "--json").exits(0).out()).isEqualTo("[]\n");
        assertThat(workspace.command("preview").exits(0).out()).isEqualTo("id  amount  placed  note\n(0 rows)\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "full"})
    void timesAreInIso8601(String plan) {
        workspace.flow(Shop.READ + """
                  - filter: id = 1
                  - derive:
                      gap: timestamp '2024-03-10 02:30:00'
                      clock: time '06:00:00'
                      now: current_timestamp
                  - select: [placed, gap, clock, now]
                """);

        Result preview = workspace.command("preview", "--json", "--plan", plan, "--now=2024-05-03T08:00:00.25+02:00");

        assertThat(preview.exits(0).json().get(0).valueStream().map(JsonNode::asText))
                .containsExactly("2024-01-02", "2024-03-10T02:30:00", "06:00:00", "2024-05-03T06:00:00.25Z");
    }

    @Test
    void aStepAfterAWriteChangesNoTarget() {
        workspace.flow(Shop.READ + Shop.WRITE + "  - {id: counted, aggregate: {compute: {n: count(*)}}}");

        assertThat(workspace.command("preview", "--step=counted").exits(0).out())
                .isEqualTo("  n\n600\n(1 row)\n");
        assertThat(workspace.dw().tables()).containsExactly("orders");
    }

    @Test
    void controlCharactersDoNotReachTheTerminal() {
        workspace.src().sql("update orders set note = 'a' || chr(27) || chr(10) || 'b'");

        assertThat(workspace.command("preview", "--limit=1").exits(0).out()).contains("a\\u001b\\nb");
    }
}
