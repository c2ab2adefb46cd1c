package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cli")
class ParametersTest {
    private final Workspace workspace = Shop.open().flow("""
            name: nightly
            params:
              upto: {type: date, default: 2024-01-02}
              label: {type: text, default: none}
              suffix: {type: text}
            steps:
              - read: {connection: src, query: "select id from orders where placed <= :upto"}
              - derive:
                  label: :label
                  flow: :flow_name
                  run: :run_id
              - write: {connection: dw, table: "result_${suffix}", create: true}
            """);

    @AfterEach
    void close() {
        workspace.close();
    }

    @Test
    void defaultsAndBuiltInsReachTheRows() {
        String runId = workspace
                .command("run", "-p", "suffix=a", "--json")
                .exits(0)
                .json()
                .get("run_id")
                .asText();

        assertThat(workspace.dw().rows("select * from result_a")).isEqualTo("1|none|nightly|" + runId + "\n");
    }

    @Test
    void givenValuesOverrideAndStayText() {
        String label = "it's a=b; -- :upto ${suffix} \\";

        workspace
                .command("run", "-p", "suffix=b", "-p", "UPTO=2024-01-03", "--param", "label=" + label)
                .exits(0);

        assertThat(workspace.dw().rows("select id, label from result_b order by id"))
                .isEqualTo("1|" + label + "\n2|" + label + "\n");
    }

    @Test
    void missingUnknownAndMalformedAreReportedTogether() {
        Result run = workspace
                .command("run", "-p", "labl=x", "-p", "upto=tomorrow", "--json")
                .exits(2);

        assertThat(run.json().findValuesAsText("code"))
                .containsExactlyInAnyOrder("MISSING_PARAMETER", "UNKNOWN_PARAMETER", "BAD_VALUE");
        assertThat(run.err()).contains("flow.yaml:5:3", "-p suffix=VALUE", "did you mean \"label\"?", "tomorrow");
    }
}
