package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the commands say and leave alone, for steps that judge rows or run a user's SQL. */
@Tag("steps")
class StepsTest {
    private static final String READ = "steps:\n- {id: rows, read: {connection: src, table: s}}\n";

    @Test
    void runCountsWarningsAndRejects() {
        try (Workspace workspace = loadable(Layout.H2_SAME)) {
            workspace.flow(READ + """
                    - {id: odd, warn: {is_one: id = 1, is_small: id < 3}}
                    - {id: valid, check: {is_small: id < 3}, max_rejects: 1}
                    - write: {connection: dw, table: t}
                    """);
            JsonNode steps = workspace.command("run", "--json").exits(0).json().get("steps");
            assertThat(steps.findValuesAsText("warned")).containsExactly("0", "2", "0", "0");
            assertThat(steps.findValuesAsText("rejected")).containsExactly("0", "0", "1", "0");
            assertThat(workspace.dw().rows("select id from t order by id")).isEqualTo("1\n2\n");
            assertThat(workspace.command("run").exits(0).out()).containsPattern("odd +0 +2\nvalid +1 +0\n");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_SAME"})
    void keepStagingPrintsAQueryForTheOffenders(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            workspace.flow(READ + "- check: {is_small: id < 3}\n- write: {connection: dw, table: t}");
            String message = workspace.command("run", "--keep-staging").exits(1).err();
            String query = message.lines()
                    .filter(line -> line.contains("select *"))
                    .findFirst()
                    .orElseThrow();
            assertThat(workspace.dw().rows(query)).isEqualTo("3|is_small\n");
            assertThat(workspace.dw().rows("select id from t")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "SPLIT", "H2_SAME"})
    void aRehearsalSeesWhatItNeedsAndRunsNoStatement(Layout layout) {
        try (Workspace workspace = loadable(layout)) {
            workspace.dw().sql("insert into t values (9); create table copied(id int); create table log(id int)");
            workspace.flow("""
                    steps:
                    - read: {connection: src, table: s, after_sql: delete from s}
                    - {id: load, write: {connection: dw, table: t}}
                    - execute: {connection: dw, sql: insert into log values (1)}
                    - {id: all, needs: load, read: {connection: dw, table: t}}
                    - write: {connection: dw, table: copied}
                    """);
            assertThat(workspace.command("explain").exits(0).out()).contains("runs its statements");
            String counts = "select count(*) from t; select count(*) from copied; select count(*) from log";
            assertThat(workspace
                            .command("preview", "--step", "all", "--json")
                            .exits(0)
                            .json())
                    .hasSize(4);
            assertThat(workspace
                            .command("compare", "--json")
                            .exits(0)
                            .json()
                            .at("/writes/1/rows")
                            .asInt())
                    .isEqualTo(4);
            assertThat(workspace
                            .command("run", "--dry-run", "--json")
                            .exits(0)
                            .json()
                            .at("/writes/1/inserted")
                            .asInt())
                    .isEqualTo(4);
            assertThat(workspace.dw().rows(counts)).isEqualTo("1\n0\n0\n");

            workspace.command("run").exits(0);
            assertThat(workspace.dw().rows(counts)).isEqualTo("4\n4\n1\n");
            assertThat(workspace.src().rows("select id from s")).isEmpty();
        }
    }

    @Test
    void aParameterCannotAdvanceASequence() {
        try (Workspace workspace = loadable(Layout.SAME)) {
            workspace.dw().sql("create sequence batch");
            workspace.flow(READ + "params: {n: {type: int, connection: dw, query: select nextval('batch')}}");
            assertThat(workspace.command("preview").exits(2).err()).contains("read-only");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '´', textBlock = """
            - execute: {connection: dw, sql: delete from t; COMMIT} ¦ the statement COMMIT
            - write: {connection: dw, table: t, after_sql: /* undo */ rollback work} ¦ would start or end a transaction
            - read: {connection: src, table: s, before_sql: start transaction} ¦ would start or end a transaction
            - {id: x, execute: {connection: dw, sql: delete from t}}⏎- {from: x, filter: id > 0} ¦ gives no rows
            - lookup: {with: rows, using: id, fetch: {b: id}, multiple: first} ¦ needs "order_by"
            - lookup: {with: rows, using: id, fetch: {b: id}, order_by: id} ¦ add multiple: first or last
            - lookup: {with: rows, using: id, fetch: {b: id}, defaults: {id: 1}} ¦ which its fetch does not have
            - lookup: {with: rows, using: id, fetch: {b: id}, missing: drop, defaults: {b: 1}} ¦ keeps no row that misses
            - {max_rejects: 1, lookup: {with: rows, using: id, fetch: {b: id}}} ¦ add missing: reject
            - derive: {b: id}⏎- diff: {with: rows, keys: id} ¦ under compare:
            - diff: {with: rows, keys: id, as: id} ¦ another name with as:
            - check: {counts: id + 1} ¦ where a condition belongs
            params: {p: {type: int, connection: src, query: select id from s}} ¦ more than one row
            params: {p: {type: int, connection: dw, query: select id from t}} ¦ gives no row
            params: {p: {type: int, connection: dw, query: "select 1 a, 2 b"}} ¦ gives 2 columns
            params: {p: {type: int, query: select 1}} ¦ needs "connection"
            params: {p: {type: int, value: ":q"}, q: {type: int, default: 1}} ¦ not declared above it
            params: {p: {type: int, value: 1, default: 1}} ¦ keep one of the two
            """)
    void aMistakeIsExplained(String rest, String words) {
        try (Workspace workspace = loadable(Layout.H2_SAME)) {
            workspace.flow(READ + rest.replace('⏎', '\n'));
            assertThat(workspace.command("validate").exits(2).err()).contains(words);
        }
    }

    private static Workspace loadable(Layout layout) {
        Workspace workspace = new Workspace(layout);
        workspace.src().sql("create table s(id int); insert into s values (1), (2), (3)");
        workspace.dw().sql("create table t(id int)");
        return workspace;
    }
}
