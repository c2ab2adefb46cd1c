package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What marks do across commands, failures and concurrent runs. */
@Tag("increments")
class IncrementsTest {
    private static final String FLOW = """
            steps:
              - {id: events, read: {connection: src, table: s, incremental: id}}
              - write: {connection: dw, table: t}
            """;

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_SAME", "MARIADB_SAME"})
    void stateShowsSetsAndResetsTheMark(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            assertThat(workspace.command("state").exits(0).out()).contains("events", "none", "No run has committed");
            String runId = workspace
                    .command("run", "--json")
                    .exits(0)
                    .json()
                    .get("run_id")
                    .asText();
            JsonNode state = workspace.command("state", "--json").exits(0).json();
            assertThat(state.at("/marks/0/mark").asText()).isEqualTo("2");
            assertThat(state.at("/runs/0/run_id").asText()).isEqualTo(runId);

            assertThat(workspace.command("state", "--set", "x").exits(2).err()).contains("not a valid integer");
            assertThat(workspace.command("state", "--set", "event=1").exits(2).err())
                    .contains("did you mean \"events\"");
            workspace.command("state", "--set", "events=1").exits(0);
            assertThat(run(workspace)).isEqualTo("1 2 2");
            workspace.command("state", "--reset").exits(0);
            assertThat(run(workspace)).isEqualTo("1 1 2 2 2");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SPLIT", "MARIADB_SAME"})
    void onlyACommittedRunMovesTheMark(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            run(workspace);
            workspace.src().sql("insert into s values (3)");
            workspace.command("compare").exits(0);
            assertThat(workspace
                            .command("run", "--dry-run", "--json")
                            .exits(0)
                            .json()
                            .at("/writes/0/inserted")
                            .asInt())
                    .isEqualTo(1);
            assertThat(workspace.command("preview", "--json").exits(0).json()).hasSize(1);
            workspace.flow(FLOW + "  - execute: {connection: dw, sql: insert into nowhere values (1)}\n");
            workspace.command("run").exits(1);

            // Neither the flow's name nor the step's is part of what the mark is known by.
            workspace.flow("name: other\n" + FLOW.replace("events", "renamed"));
            assertThat(run(workspace)).isEqualTo("1 2 3");
        }
    }

    @Test
    void aDatabaseThatFailedToCommitCatchesUp() {
        try (Workspace workspace = loadable(Layout.SPLIT)) {
            workspace.src().sql("create table t(id int)");
            workspace.flow(FLOW + "  - write: {connection: src, table: t}\n");
            run(workspace);
            // A cursor that is held past its transaction is read at the commit, after every other check.
            workspace.src().sql("insert into s values (3)");
            workspace.flow(FLOW + """
                      - write: {connection: src, table: t}
                      - execute: {connection: src, sql: declare c cursor with hold for select 1 / (id - 3) from s}
                    """);
            assertThat(workspace.command("run").exits(1).err()).contains("The writes to dw are committed");

            workspace.src().sql("insert into s values (4)");
            workspace.flow(FLOW + "  - write: {connection: src, table: t}\n");
            assertThat(run(workspace)).isEqualTo("1 2 3 4");
            assertThat(ids(workspace.src())).isEqualTo("1 2 3 4");
            assertThat(workspace
                            .command("state", "--json")
                            .json()
                            .findValuesAsText("mark")
                            .subList(0, 2))
                    .containsExactly("4", "4");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SAME"})
    void aRunThatLosesTheRaceLoadsNothing(Layout layout) throws SQLException {
        try (Workspace workspace = loadable(layout)) {
            run(workspace);
            workspace.src().sql("insert into s values (3)");
            String waiting = layout.target() == Product.H2
                    ? "select count(*) from information_schema.sessions where blocker_id is not null"
                    : "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
            try (Connection winner = workspace.dw().connect();
                    Statement statement = winner.createStatement()) {
                winner.setAutoCommit(false);
                statement.execute("update steelyard_state_marks set mark = '3'; insert into t values (3)");
                CompletableFuture<Result> loser = CompletableFuture.supplyAsync(() -> workspace.command("run"));
                while (!loser.isDone() && workspace.dw().rows(waiting).strip().equals("0")) {
                    Thread.onSpinWait();
                }
                winner.commit();
                loser.join().exits(75);
            }
            assertThat(run(workspace)).isEqualTo("1 2 3");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SAME", "MARIADB_SAME"})
    void aMarkThatMovesAfterPlanningStopsTheRun(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            run(workspace);
            workspace.src().sql("insert into s values (3)");
            // The step after the read opens this connection, so its init_sql runs once the mark has been read.
            workspace.flow(
                    FLOW + """
                      - read: {connection: rival, table: s}
                    connections:
                      rival: {url: "%s", user: "%s", init_sql: update steelyard_state_marks set mark = '3'}
                    """.formatted(workspace.dw().url(), workspace.dw().user()));
            assertThat(workspace.command("run").exits(75).err()).contains("another run has moved it");
            assertThat(ids(workspace.dw())).isEqualTo("1 2");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SAME"})
    void formatOneIsReadAndANewerFormatIsRefused(Layout layout) throws IOException {
        try (Workspace workspace = loadable(layout)) {
            workspace.dw().sql(Files.readString(Path.of("it-tests", "fixtures", "state-format-1.sql")));
            assertThat(workspace.command("state").exits(0).out()).contains("20240503T060000-0123456789");
            assertThat(run(workspace)).isEqualTo("2");

            Path script = workspace.write(
                    "load.sql",
                    workspace.command("compile", "--plan", "full").exits(0).out());
            workspace.dw().sql("update steelyard_state_format set version = 2");
            assertThat(workspace.command("run").exits(2).err()).contains("format 2");
            assertThat(workspace.dw().runScript(script).orElseThrow()).contains("newer format");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SAME", "MARIADB_SAME"})
    void oneScriptServesEveryDay(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            workspace.flow("params: {top: {type: int, connection: dw, query: select max(id) from t}}\n"
                    + FLOW.replace("  - write", "  - derive: {id: \"id + 10 * coalesce(:top, 0)\"}\n  - write"));
            Path script = workspace.write(
                    "load.sql",
                    workspace.command("compile", "--plan", "full").exits(0).out());
            assertThat(workspace.dw().runScript(script)).isEmpty();
            workspace.src().sql("insert into s values (3)");
            assertThat(workspace.dw().runScript(script)).isEmpty();
            assertThat(run(workspace)).isEqualTo("1 2 23");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            {column: id, overlap: 1} ¦ write: {connection: dw, table: t} ¦ would add the overlapping rows again
            id ¦ write: {connection: dw, table: t, mode: merge, keys: id, delete_missing: true} ¦ remove delete_missing
            {column: id, overlap: 5m} ¦ write: {connection: dw, table: t, mode: merge, keys: id} ¦ give a plain number
            {column: id, overlap: -1} ¦ write: {connection: dw, table: t} ¦ a number or a length of time
            note ¦ write: {connection: dw, table: t} ¦ a mark is an integer
            id ¦ dimension: {connection: dw, table: d, keys: id, surrogate: sk, history: note, valid_from: a, valid_to: b, close_missing: true} ¦ remove close_missing
            """)
    void whatWouldLoseOrRepeatRowsIsRefused(String incremental, String load, String words) {
        try (Workspace workspace = loadable(Layout.H2_SAME)) {
            workspace
                    .src()
                    .sql("alter table s add note text; create table d(sk int, id int, note text, a date, b date)");
            workspace.flow("steps:\n- read: {connection: src, table: s, incremental: " + incremental + "}\n- " + load);
            assertThat(workspace.command("validate").exits(2).err()).contains(words);
        }
    }

    @Test
    void onlyTheFirstMarkNeedsTheRightToCreateTables() {
        try (Workspace workspace = loadable(Layout.SAME)) {
            workspace.dw().sql("create user mark_guest password 'p'; grant select, insert on s, t to mark_guest");
            String guest = workspace
                    .write("guest.yaml", """
                    src: {url: '%s', user: mark_guest, password: p}
                    dw: {url: '%1$s', user: mark_guest, password: p}
                    """.formatted(workspace.dw().url()))
                    .toString();
            assertThat(workspace.command("run", "--connections", guest).exits(2).err())
                    .contains("may create no table");
            workspace
                    .flow(FLOW.replace(", incremental: id", ""))
                    .command("run", "--connections", guest)
                    .exits(0);

            workspace.flow(FLOW).command("state", "--set", "1").exits(0);
            workspace.dw().sql("grant select, insert, update on all tables in schema public to mark_guest");
            workspace.command("run", "--connections", guest).exits(0);
            assertThat(ids(workspace.dw())).isEqualTo("1 2 2");
        }
    }

    @Test
    void unequalMarksAreRefusedWhereOneDatabaseFeedsAnother() {
        try (Workspace workspace = loadable(Layout.H2_SPLIT)) {
            workspace.src().sql("create table d(id int, sk int)");
            workspace.dw().sql("alter table t add sk int");
            workspace.flow(FLOW.replace(
                    "  - write", "  - dimension: {connection: src, table: d, keys: id, surrogate: sk}\n  - write"));
            run(workspace);
            workspace.dw().sql("update steelyard_state_marks set mark = '1'; delete from t where id = 2");
            assertThat(workspace.command("run").exits(2).err()).contains("cannot catch up apart");
            workspace.command("state", "--set", "1").exits(0);
            assertThat(run(workspace)).isEqualTo("1 2");
        }
    }

    private static Workspace loadable(Layout layout) {
        Workspace workspace = new Workspace(layout).flow(FLOW);
        workspace.src().sql("create table s(id int); insert into s values (1), (2)");
        workspace.dw().sql("create table t(id int)");
        return workspace;
    }

    /** Runs the flow, and gives what the target then holds. */
    private static String run(Workspace workspace) {
        workspace.command("run").exits(0);
        return ids(workspace.dw());
    }

    private static String ids(Database database) {
        return database.rows("select id from t order by id").strip().replace('\n', ' ');
    }
}
