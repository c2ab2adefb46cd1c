package dev.steelyard.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The history as a file: what it holds, and that no state of it harms a run. */
@Tag("placement")
class HistoryFileTest {
    private static final String FILE = ".steelyard/history.txt";

    /** Its URL is the same on every machine, as the golden file needs. The filter keeps 20 of 3,000 rows. */
    private static final String FLOW = """
            connections:
              db: {url: "jdbc:h2:mem:;INIT=create table t as select x as id, 'hush' as word from system_range(1, 3000)\\\\;analyze"}
            steps:
            - {id: all, read: {connection: db, table: t}}
            - {id: kept, filter: id * id <= 400 and trim(word) <> 'secret'}
            - {id: out, write: {connection: db, table: answer, create: true}}
            """;

    private final Workspace workspace = new Workspace(Layout.H2_SAME).flow(FLOW);

    HistoryFileTest() {
        workspace.environment().remove("STEELYARD_HISTORY");
    }

    @AfterEach
    void discard() {
        workspace.close();
    }

    @Test
    void aRunLeavesOnlyDigestsAndNumbersInAFolderThatGitIgnores() throws IOException {
        assertThat(run().err()).isEmpty();

        assertThat(Files.readString(workspace.path(FILE)))
                .matches("steelyard-history 1\n((run|rows)( [-0-9a-f.,]+)+\n)+");
        assertThat(workspace.path(".steelyard/.gitignore")).hasContent("*");
        assertThat(estimate()).isEqualTo(20);
    }

    @Test
    void aFolderOfTheUsersOwnIsNotHiddenFromGit() {
        workspace.environment().put("STEELYARD_HOME", workspace.path("").toString());
        run();

        assertThat(workspace.path("history.txt")).exists();
        assertThat(workspace.path(".gitignore")).doesNotExist();
    }

    @Test
    void itCanBeIgnoredAndCleared() throws IOException {
        long modelled = estimate();
        workspace.command("run", "--no-history").exits(0);
        assertThat(workspace.path(FILE)).doesNotExist();
        run();

        assertThat(estimate("--no-history")).isEqualTo(modelled).isGreaterThan(100);
        assertThat(workspace
                        .command("history", "--json")
                        .exits(0)
                        .json()
                        .get("row_counts")
                        .asInt())
                .isPositive();
        assertThat(workspace.command("history", "--clear").exits(0).out()).startsWith("Deleted");
        assertThat(estimate()).isEqualTo(modelled);
    }

    @Test
    void formatOneIsStillUnderstoodAndFadesWithAge() throws IOException {
        long modelled = estimate();

        golden(30);
        assertThat(estimate()).isEqualTo(20);
        golden(70);
        assertThat(estimate()).isStrictlyBetween(20L, modelled);
        golden(101);
        assertThat(estimate()).isEqualTo(modelled);
    }

    @Test
    void aLaterReleasesFileIsLeftAsItIs() {
        workspace.write(FILE, "steelyard-history 2\nwhatever\n");

        assertThat(run().err().lines()).singleElement().asString().contains("later release");
        assertThat(workspace.path(FILE)).hasContent("steelyard-history 2\nwhatever\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\0\1garbage", "steelyard-history 1\nrows 17", "steelyard-history 1\nrows 1 0 0 0 0 NaN 1 1 -\n"
            })
    void damageIsToldOnceAndMended(String text) {
        workspace.write(FILE, text);

        assertThat(run().err().lines()).singleElement().asString().contains("is damaged");
        assertThat(run().err()).isEmpty();
        assertThat(estimate()).isEqualTo(20);
    }

    @Test
    void aFolderThatCannotBeWrittenCostsOneWarning() {
        workspace
                .environment()
                .put("STEELYARD_HOME", workspace.path("flow.yaml/home").toString());

        assertThat(run().err().lines()).singleElement().asString().contains("cannot be written");
    }

    @Test
    void aFullFileDropsItsOldestAndKeepsLinesOfLaterKinds() throws IOException {
        long now = Instant.now().getEpochSecond();
        List<String> later = IntStream.rangeClosed(1, Ledger.MOST_ENTRIES)
                .mapToObj(age -> "later " + (now - age) + " x")
                .toList();
        workspace.write(FILE, "steelyard-history 1\n" + String.join("\n", later));

        assertThat(run().err()).isEmpty();
        assertThat(Files.readAllLines(workspace.path(FILE)))
                .hasSize(Ledger.MOST_ENTRIES + 1)
                .contains(later.get(0))
                .doesNotContain(later.get(later.size() - 1));
        assertThat(estimate()).isEqualTo(20);
    }

    @Test
    void runsAtTheSameTimeLoseNoneOfEachOthersLessons() {
        List<String> flows = IntStream.rangeClosed(1, 4)
                .mapToObj(root -> workspace
                        .write(
                                root + ".yaml",
                                FLOW.replace("400", String.valueOf(root * root)).replace("secret", "x" + root))
                        .toString())
                .toList();

        flows.stream()
                .map(flow -> CompletableFuture.supplyAsync(
                        () -> workspace.steelyard("run", flow), task -> new Thread(task).start()))
                .toList()
                .forEach(run -> assertThat(run.join().exits(0).err()).isEmpty());

        assertThat(flows)
                .map(flow -> workspace
                        .steelyard("explain", flow, "--json")
                        .json()
                        .at("/steps/1/estimated_rows")
                        .asInt())
                .containsExactly(1, 2, 3, 4);
    }

    /** Installs the golden file, as if it had been written so many days ago. */
    private void golden(int days) throws IOException {
        String time = String.valueOf(Instant.now().minus(Duration.ofDays(days)).getEpochSecond());
        workspace.write(
                FILE,
                Files.readString(Path.of("it-tests/fixtures/history-format-1.txt"))
                        .replaceAll("(?m)^([a-z]+) \\d+ ", "$1 " + time + " "));
    }

    private Result run() {
        Result run = workspace.command("run", "--json").exits(0);
        assertThat(run.json().at("/writes/0/inserted").asInt()).isEqualTo(20);
        return run;
    }

    private long estimate(String... options) {
        JsonNode plan = workspace
                .command(
                        "explain",
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
                .exits(0)
                .json();
        return plan.at("/steps/1/estimated_rows").asLong();
    }
}
