package dev.steelyard.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.PostgresServer;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A rewrite brings values and constants to a database that would not have met them. It must not fail on those. */
@Tag("placement")
class NoNewFailuresTest {
    private static final String READS = """
            steps:
            - {id: big, read: {connection: src, table: big}}
            - {id: closed, read: {connection: dw, table: closed}}
            - {id: few, read: {connection: dw, table: few}}
            """;
    private static final String SMALL_TABLES = """
            create table closed as select i as k, i % 3 as g from generate_series(0, 989) g(i);
            create table few(n int, name varchar(40));
            insert into few values (7, 'c7'), (70000, '€ $do$ $do2$ $$ '' :steelyard_keys_1_0');
            analyze
            """;
    private static Workspace postgres;

    @BeforeAll
    static void load() {
        postgres = new Workspace(Layout.SPLIT);
        postgres.src().sql("""
                create table big as select i as id, i % 1000 as k, 'c' || i as tag, date '2024-01-01' as opened,
                  case when i % 1000 < 990 then date '2024-01-03' else 'infinity' end as ended from generate_series(1, 20000) g(i);
                analyze
                """);
        postgres.dw().sql(SMALL_TABLES);
    }

    @AfterAll
    static void discard() {
        postgres.close();
    }

    @Test
    void keysReachACheckThatRunsInABlock() {
        String lookup = "{from: few, at: src, lookup: {with: big, on: ON, fetch: [id], cache: keys}}";
        // Having been written to, the source may run the lookup.
        String copy = "write: {connection: src, table: copied, create: true, mode: replace}; ";

        Result run = run(postgres, copy + lookup.replace("ON", "name = tag") + "; select: [id]")
                .exits(0);

        assertThat(run.out()).contains("sends the keys");
        assertThat(postgres.dw().rows("select id from answer order by 1")).isEqualTo("7\nNULL\n");
        assertThat(run(postgres, copy + lookup.replace("ON", "n = k")).exits(1).err())
                .contains("keys with more than one match", "k = 7");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2_SPLIT", "MARIADB_SPLIT"})
    void aStagingTableThatIsMadeBeforeTheKeysComeNeedsNone(Layout layout) {
        try (Workspace workspace = new Workspace(layout)) {
            workspace.src().sql("create table asked(n int); insert into asked values (1), (3)");
            workspace.dw().sql("""
                    create table names(id int primary key, name varchar(9));
                    insert into names values (1, 'a'), (2, 'b');
                    create table answer(n int primary key, name varchar(9))
                    """);
            workspace.flow("""
                    steps:
                    - {id: names, read: {connection: dw, table: names}}
                    - read: {connection: src, table: asked}
                    - {at: dw, lookup: {with: names, on: n = id, fetch: [name], cache: keys}}
                    - write: {connection: dw, table: answer, mode: merge}
                    """);

            workspace.command("compare").exits(0);
            assertThat(workspace.command("run", "--json").exits(0).out()).contains("sends the keys");
            assertThat(workspace.dw().rows("select n, name from answer order by n"))
                    .isEqualTo("1|a\n3|NULL\n");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            derive: {x: ended - opened}; select: [x]                         | 39600
            derive: {x: ended - opened}; filter: x > 1; select: [x]          | 39600
            derive: {y: year(ended)}; filter: y = 2024; derive: {x: 1}; select: [x] | 19800
            aggregate: {by: [g], compute: {x: sum(ended - opened)}}          | 39600
            derive: {x: ended - opened}; aggregate: {by: [x], compute: {n: count(*)}} | 2
            """)
    void anOpenPeriodThatAJoinRemovesIsNotMeasured(String steps, String total) {
        run(postgres, "{from: big, at: engine, join: {with: closed, using: [k]}}; " + steps)
                .exits(0);

        assertThat(postgres.dw().rows("select sum(x) from answer")).isEqualTo(total + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            derive: {x: case when k < 0 then 12 / g else 1 end}                     | 20990
            filter: case when k < 0 then 12 / g else 1 end = 1; derive: {x: 1}      | 20990
            """)
    void aBranchsConstantIsNotDividedByOutsideItsCase(String steps, String total) {
        Result run = run(
                        postgres,
                        "{from: big, select: [k]}; {id: zero, derive: {g: 0}}; union: [zero, closed]; " + steps
                                + "; aggregate: {compute: {x: sum(x)}}")
                .exits(0);

        assertThat(run.out()).contains("in each branch");
        assertThat(postgres.dw().rows("select x from answer")).isEqualTo(total + "\n");
    }

    @Test
    void anArgumentIsNotComputedFromConstantsForNoRows() {
        run(
                        postgres,
                        "{from: big, join: {with: few, on: k > n + 2000}}; derive: {zero: 0}; aggregate: {compute: {x: sum(12 / zero)}}")
                .exits(0);

        assertThat(postgres.dw().rows("select x from answer")).isEqualTo("NULL\n");
    }

    @Test
    void aDatabaseInLatin1IsSentNoTextThatItLacks() {
        PostgresServer server = PostgresServer.shared();
        server.sql("postgres", "create database in_latin1 encoding 'LATIN1' locale 'C' template template0");
        server.sql(
                "in_latin1",
                "create table big as select i as id, 'c' || i as tag from generate_series(1, 20000) g(i); analyze");
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            workspace.dw().sql(SMALL_TABLES);
            workspace.write(
                    "connections.yaml",
                    "src: {url: '%s', user: %s}\ndw: {url: '%s', user: %2$s}\n"
                            .formatted(
                                    server.url("in_latin1"),
                                    workspace.dw().user(),
                                    workspace.dw().url()));
            String join = "join: {with: big, on: name = tag}; select: [id]";

            for (String steps : List.of(join, "filter: name = 'c7' or name = '€'; " + join)) {
                assertThat(run(workspace, steps).exits(0).out()).contains("sends the keys");
                assertThat(workspace.dw().rows("select id from answer")).isEqualTo("7\n");
            }
        }
    }

    @Test
    void anIndexInH2IsAskedForNoNumberThatItsTypeLacks() {
        try (Workspace workspace = new Workspace(Layout.H2_TO_POSTGRESQL)) {
            workspace.src().sql("create table big(id smallint primary key) as select x from system_range(1, 5000)");
            workspace.dw().sql(SMALL_TABLES);

            for (String steps : List.of(
                    "lookup: {with: big, on: n = id, fetch: [id], missing: drop, cache: keys}",
                    "filter: n = 7 or n = 70000; join: {with: big, on: n = id}",
                    "{from: big, filter: 'id in (7, 70000, 80000)'}",
                    "{id: v, values: {columns: {n: int}, rows: [[7], [70000]]}}; {from: big, lookup: {with: v, on: id = n, fetch: [n], missing: drop}}")) {
                run(workspace, steps + "; select: [id]").exits(0);
                assertThat(workspace.dw().rows("select id from answer"))
                        .as(steps)
                        .isEqualTo("7\n");
            }
        }
    }

    /** Semicolons separate the steps, which follow the read of {@code few}. */
    private static Result run(Workspace workspace, String steps) {
        workspace.dw().sql("drop table if exists answer");
        return workspace
                .flow(READS + "- " + steps.replace("; ", "\n- ")
                        + "\n- write: {connection: dw, table: answer, create: true}")
                .command("run", "--json", "--dialects", "it-tests/random/slow-link");
    }
}
