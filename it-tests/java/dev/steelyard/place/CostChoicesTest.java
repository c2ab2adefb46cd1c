package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the search decides beside the sites: whether shared rows are stored, and how a table is loaded. */
@Tag("placement")
class CostChoicesTest {
    private static Workspace workspace;

    @BeforeAll
    static void fill() {
        workspace = new Workspace(Layout.SAME);
        workspace
                .dw()
                .sql(
                        "create table sales as select n as id, n % 10 as store from generate_series(1, 250000) n; analyze");
    }

    @AfterAll
    static void close() {
        workspace.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate: {by: [store], compute: {id: max(id)}} | true  | 10
            derive: {id: id + 1}                             | false | 250000
            """)
    void sharedRowsAreStoredOnlyIfThatIsQuickerThanComputingThemTwice(String shared, boolean stored, String rows) {
        String script = run(
                "{id: shared, " + shared + "}",
                "write: {connection: dw, table: one, create: true}",
                "{from: shared, write: {connection: dw, table: two, create: true}}");

        assertThat(script.split("public.sales s", -1).length - 1).isEqualTo(stored ? 1 : 2);
        assertThat(workspace
                        .dw()
                        .rows("select count(*) from one; select count(*) from two")
                        .lines())
                .containsExactly(rows, rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate: {by: [store], compute: {id: max(id)}} | auto  | true  | 10
            aggregate: {by: [store], compute: {id: max(id)}} | never | false | 10
            derive: {id: id + 1}                             | auto  | false | 250000
            """)
    void aResultIsStagedOnlyIfParallelWorkersSaveMoreThanThatCosts(
            String step, String staging, boolean staged, String rows) {
        String script = run(step, "write: {connection: dw, table: one, create: true, staging: " + staging + "}");

        assertThat(script.contains("-- stage the rows")).isEqualTo(staged);
        assertThat(workspace.dw().rows("select count(*) from one")).isEqualTo(rows + "\n");
    }

    /** Gives the script of the flow that it ran. */
    private static String run(String... steps) {
        workspace.dw().sql("drop table if exists one, two");
        workspace.flow("steps:\n- read: {connection: dw, table: sales}\n- " + String.join("\n- ", steps));
        Result script = workspace.command("compile").exits(0);
        assertThat(workspace.command("run", "--json").exits(0).rowsMoved()).isZero();
        return script.out();
    }
}
