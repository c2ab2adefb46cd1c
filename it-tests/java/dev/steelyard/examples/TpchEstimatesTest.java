package dev.steelyard.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.steelyard.demo.Tpch;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The q-error of a step is its estimated rows over its actual rows, or the reverse if that is more. */
@Tag("tpch")
class TpchEstimatesTest {
    private static final YAMLMapper YAML = new YAMLMapper();

    @Test
    void theFiltersJoinsAndAggregatesOfTheExamplesAreEstimatedWell() throws IOException, SQLException {
        List<Double> errors = new ArrayList<>();
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            try (Connection connection = workspace.dw().connect()) {
                for (Tpch table : Tpch.values()) {
                    table.load(connection, 0.01);
                }
            }
            workspace.dw().sql("analyze");
            workspace.write(
                    "connections.yaml",
                    "tpch: {url: '%s', user: %s}"
                            .formatted(workspace.dw().url(), workspace.dw().user()));
            for (int query = 1; query <= 22; query++) {
                JsonNode flow = YAML.readTree(
                        Path.of("examples/tpch/q" + query + ".yaml").toFile());
                for (int step = 0; step < flow.get("steps").size(); step++) {
                    if (Stream.of("filter", "join", "lookup", "aggregate")
                            .anyMatch(flow.get("steps").get(step)::has)) {
                        errors.add(error(workspace, flow.deepCopy(), step, "q" + query));
                    }
                }
            }
        }
        Collections.sort(errors);
        double median = errors.get(errors.size() / 2);
        double ninetieth = errors.get(errors.size() * 9 / 10);
        System.out.println("q-errors of " + errors.size() + " steps: median " + median + ", 90th percentile "
                + ninetieth + ", worst " + Collections.max(errors));
        assertThat(median).isLessThan(1.25);
        assertThat(ninetieth).isLessThan(15);
    }

    /** Runs the flow up to one step. */
    private static double error(Workspace workspace, ObjectNode flow, int last, String query) throws IOException {
        ArrayNode steps = (ArrayNode) flow.get("steps");
        while (steps.size() > last + 1) {
            steps.remove(last + 1);
        }
        steps.add(YAML.readTree("write: {connection: tpch, table: probe, create: true}"));
        String name = query + "_" + last;
        Path file = workspace.write(name + ".yaml", YAML.writeValueAsString(flow));
        JsonNode run = workspace
                .steelyard("run", file.toString(), "--plan", "full", "--json", "--no-history")
                .exits(0)
                .json();
        double estimated = run.get("steps").get(last + 1).get("estimated_rows").asDouble();
        double actual = Math.max(
                1,
                Double.parseDouble(
                        workspace.dw().rows("select count(*) from probe").strip()));
        workspace.dw().sql("drop table probe");
        return Math.max(estimated / actual, actual / estimated);
    }
}
