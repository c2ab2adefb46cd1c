package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.PostgresServer;
import dev.steelyard.it.Result;
import dev.steelyard.it.SlowLink;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A throttled link cannot be quicker than its throttle, so these hold on a machine of any speed. */
@Tag("placement")
class CalibrationTest {
    private static final String FILE = ".steelyard/calibration.properties";
    /** The engine pairs the rows sooner than the database would, unless they are dear to fetch. */
    private static final String FLOW = """
            steps:
              - {id: notes, read: {connection: src, table: notes}}
              - {id: others, select: [{other: note}]}
              - {id: pairs, from: notes, join: {with: others, on: note < other}}
              - aggregate: {compute: {pairs: count(*)}}
              - write: {connection: dw, table: answer, create: true}
            """;

    @Test
    void aSlowLinkIsMeasuredAndKeepsWorkAtItsSource() throws IOException {
        int port = PostgresServer.shared().port();
        try (Workspace workspace = new Workspace(Layout.SPLIT);
                SlowLink link = new SlowLink(port, 50_000)) {
            workspace
                    .src()
                    .sql(
                            "create table notes as select repeat(md5(n::text), 30) as note from generate_series(1, 10000) n; analyze; drop role if exists measurer; create role measurer login password 'hush-hush'; grant select on notes to measurer");
            workspace.write(
                    "far.yaml",
                    "src: {url: '" + workspace.src().url().replace(":" + port, ":" + link.port())
                            + "', user: measurer, password: hush-hush}\n");
            workspace.write(
                    "connections.yaml",
                    Files.readString(workspace.path("far.yaml")) + "dw: {url: '"
                            + workspace.dw().url() + "', user: postgres}");
            assertThat(workspace
                            .flow(FLOW)
                            .command("explain", "--json")
                            .exits(0)
                            .sites())
                    .containsEntry("pairs", "engine");

            JsonNode measured = workspace
                    .steelyard(
                            "calibrate",
                            "--connections",
                            workspace.path("far.yaml").toString(),
                            "--json")
                    .exits(0)
                    .json()
                    .get("sites");

            assertThat(measured.get("src").get("cost.export-ns-per-byte").asDouble())
                    .isGreaterThan(10_000);
            assertThat(measured.get("engine").get("cost.start-ns").asDouble()).isPositive();
            assertThat(workspace.command("explain", "--json").exits(0).sites()).containsEntry("pairs", "src");
            assertThat(workspace.src().tables()).containsExactly("notes");
            assertThat(Files.readString(workspace.path(FILE))).doesNotContain("hush", "127.0.0.1");
            assertThat(Files.getPosixFilePermissions(workspace.path(FILE)))
                    .isEqualTo(Files.getPosixFilePermissions(workspace.path("far.yaml")));
        }
    }

    /** A file as the first release wrote it, for a connection whose URL is jdbc:h2:mem:shop. */
    @ParameterizedTest
    @CsvSource({"5, shop", "5000000000, engine"})
    void formatOneIsRead(String nanoseconds, String site) {
        try (Workspace workspace = inMemory("format = 1\nshop.00fd21c1.cost.call-ns = " + nanoseconds)) {
            assertThat(workspace.command("explain", "--json").exits(0).sites()).containsEntry("few", site);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format = 2                                  | may come from a later release
            format = 1;shop.00fd21c1.cost.call-ns = 1,5   | has no number of nanoseconds for shop.
            format = 1;shop.00fd21c1.cost.call-ns = -3    | has no number of nanoseconds for shop.
            """)
    void aFileThatCannotBeUsedIsNamed(String lines, String complaint) {
        try (Workspace workspace = inMemory(lines.replace(';', '\n'))) {
            Result explain = workspace.command("explain").exits(2);

            assertThat(explain.err()).contains("calibration.properties", complaint, "steelyard calibrate");
        }
    }

    @Test
    void aFlowInOneDatabaseCompilesToAScriptThoughTheEngineIsQuicker() {
        try (Workspace workspace = inMemory("format = 1\nshop.00fd21c1.cost.call-ns = 5000000000")) {
            assertThat(workspace.command("explain", "--json").exits(0).sites()).containsEntry("few", "engine");
            assertThat(workspace
                            .command("compile", "--json")
                            .exits(0)
                            .json()
                            .get("runnable")
                            .asBoolean())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"catalog", "compile"})
    void anOutputNeverReplacesTheFlow(String command) {
        try (Workspace workspace = inMemory("format = 1")) {
            Result refused = workspace
                    .command(command, "-o", workspace.path("flow.yaml").toString())
                    .exits(2);

            assertThat(refused.err()).contains("name another file");
            workspace.command("validate").exits(0);
        }
    }

    private static Workspace inMemory(String calibration) {
        Workspace workspace = new Workspace(Layout.H2_SAME);
        workspace.write(
                "connections.yaml", "shop: {url: 'jdbc:h2:mem:shop', init_sql: create table t (n int) as values 1}");
        workspace.write(FILE, calibration);
        return workspace.flow("""
                steps:
                  - read: {connection: shop, table: t}
                  - {id: few, filter: n > 5}
                  - write: {connection: shop, table: answer, create: true}
                """);
    }
}
