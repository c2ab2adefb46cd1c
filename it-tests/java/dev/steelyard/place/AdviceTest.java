package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind of advice, the near misses that get none, and that its SQL runs and ends it. */
@Tag("placement")
class AdviceTest {
    private static final String READS = """
            - {id: few, read: {connection: src, table: few}}
            - {id: far, read: {connection: dw, table: far}}
            - {id: big, read: {connection: src, table: big}}
            """;
    private static final String WRITE = "- write: {connection: dw, table: result, create: true}";

    private static Workspace postgres;

    @BeforeAll
    static void load() {
        postgres = new Workspace(Layout.SPLIT);
        postgres.src().sql("""
                create table big as select i as id, i % 5000 as customer, i % 3 as kind, i % 20 as shop, i % 23 as item, 'n' || i as name from generate_series(1, 60000) g(i);
                alter table big add primary key (id);
                create table few as select i as wanted from generate_series(1, 10) g(i);
                analyze
                """);
        postgres.dw().sql("""
                create table far as select i as wanted from generate_series(1, 10) g(i);
                create table heap as select i as id from generate_series(1, 60000) g(i);
                create table keyed as table heap;
                create index on keyed (id);
                analyze
                """);
    }

    @AfterAll
    static void discard() {
        postgres.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            filter: customer = 7                                   | customer
            filter: customer between 100 and 120                   | customer
            filter: shop = 1 and item = 2                          | item, shop
            join: {with: few, on: customer = wanted}               | customer
            join: {with: far, on: customer = wanted}               | customer
            {from: far, lookup: {with: big, on: wanted = customer, fetch: [name], multiple: all}} | customer
            filter: id = 7                                         |
            filter: id = 7 and customer = 7                        |
            filter: kind = 1                                       |
            filter: customer > 100                                 |
            filter: customer + 1 = 7                               |
            filter: name > 'n9990'                                 |
            {from: few, filter: wanted = 1}                        |
            join: {with: few, on: id = wanted}                     |
            join: {with: few, on: kind = wanted}                   |
            join: {with: few, on: customer = wanted, type: left}   |
            """)
    void anIndexIsAdvisedOnlyWhereItPays(String step, String columns) {
        assertThat(advice(postgres, READS + "- " + step + "\n" + WRITE, "missing_index"))
                .extracting(advice -> advice.get("sql").asText().replace("\"", ""))
                .isEqualTo(columns == null ? List.of() : List.of("create index on public.big (" + columns + ")"));
    }

    @ParameterizedTest
    @CsvSource({"few, wanted, heap, 1", "few, wanted, keyed, 0", "big, id, heap, 0"})
    void aSmallMergeIntoABigTableWantsItsKeyIndexed(String from, String key, String table, int expected) {
        String steps = READS + "- {from: " + from + ", derive: {id: " + key
                + "}}\n- select: [id]\n- write: {connection: dw, table: " + table + ", mode: merge, keys: [id]}";
        assertThat(advice(postgres, steps, "missing_index")).hasSize(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_SPLIT", "MARIADB_SPLIT"})
    void followingTheAdviceEndsIt(Layout layout) {
        try (Workspace workspace = new Workspace(layout)) {
            String rows =
                    switch (layout) {
                        case SPLIT ->
                            "with (autovacuum_enabled = false) as select i as \"order\" from generate_series(1, 60000) g(i)";
                        case H2_SPLIT ->
                            "(\"order\" int); insert into \"Odd name\" select x from system_range(1, 1500)";
                        default -> "as select seq as \"order\" from seq_1_to_60000";
                    };
            workspace.src().sql("create table \"Odd name\" " + rows);
            String steps = "- read: {connection: src, table: '\"Odd name\"'}\n- filter: '\"order\" = 7'\n" + WRITE;

            List<JsonNode> missing = advice(workspace, steps, "missing_statistics");
            assertThat(missing).singleElement().asString().contains("never been analysed", "a tenth");
            assertThat(advice(workspace, steps, "missing_index")).isEmpty();
            workspace.src().sql(missing.get(0).get("sql").asText());
            assertThat(advice(workspace, steps, "missing_statistics")).isEmpty();

            if (layout == Layout.H2_SPLIT) {
                workspace.src().sql("insert into \"Odd name\" select x from system_range(1501, 60000)");
            }
            workspace
                    .src()
                    .sql(advice(workspace, steps, "missing_index")
                            .get(0)
                            .get("sql")
                            .asText());
            assertThat(advice(workspace, steps, "missing_index")).isEmpty();
        }
    }

    @Test
    void aSourceWithNoHashJoinWantsAnIndexOnTheLargerSide() {
        try (Workspace h2 = new Workspace(Layout.H2_SPLIT)) {
            h2.src()
                    .sql(
                            "create table a as select x as k from system_range(1, 60000); create table b as select x as j from system_range(1, 30000)");
            String steps =
                    "- {id: b, read: {connection: src, table: b}}\n- read: {connection: src, table: a}\n- join: {with: b, on: k = j}\n"
                            + WRITE;

            List<JsonNode> advice = advice(h2, steps, "missing_index");
            assertThat(advice).singleElement().asString().contains("PUBLIC.A", "no hash join");
            h2.src().sql(advice.get(0).get("sql").asText());
            assertThat(advice(h2, steps, "missing_index")).isEmpty();
        }
    }

    @Test
    void aQueryWithNoEstimateNamesTheDefault() {
        try (Workspace h2 = new Workspace(Layout.H2_SPLIT)) {
            String steps = "- read: {connection: src, query: select 1 as n}\n" + WRITE;
            assertThat(advice(h2, steps, "missing_statistics"))
                    .singleElement()
                    .asString()
                    .contains("100,000 rows, the default");
            assertThat(advice(postgres, steps, "missing_statistics")).isEmpty();
        }
    }

    @Test
    void statisticsAreStaleOnceMuchHasChanged() {
        String steps = "- read: {connection: src, table: growing}\n" + WRITE;
        postgres.src()
                .sql(
                        "create table growing with (autovacuum_enabled = false) as select i from generate_series(1, 10000) g(i); analyze growing");
        postgres.src().sql("insert into growing select i from generate_series(1, 1000) g(i)");
        assertThat(advice(postgres, steps, "stale_statistics")).isEmpty();

        postgres.src().sql("insert into growing select i from generate_series(1, 20000) g(i)");
        postgres.src()
                .sql(advice(postgres, steps, "stale_statistics")
                        .get(0)
                        .get("sql")
                        .asText());
        assertThat(advice(postgres, steps, "stale_statistics")).isEmpty();
    }

    @Test
    void aFunctionIsNamedIfItAloneBlocksAPushdown() {
        assertThat(advice(postgres, READS + "- filter: kind = 1 and sha1(name) > 'a'\n" + WRITE, "blocked_pushdown"))
                .singleElement()
                .asString()
                .contains("out of src", "sha1");
        assertThat(advice(postgres, READS + "- filter: md5(name) > 'a'\n" + WRITE, "blocked_pushdown"))
                .isEmpty();
        assertThat(advice(postgres, READS + "- filter: sha1(name) > initcap(name)\n" + WRITE, "blocked_pushdown"))
                .isEmpty();
    }

    private static List<JsonNode> advice(Workspace workspace, String steps, String kind) {
        return workspace
                .flow("steps:\n" + steps)
                .command("explain", "--json")
                .exits(0)
                .json()
                .required("advice")
                .valueStream()
                .filter(advice -> advice.get("kind").asText().equals(kind))
                .toList();
    }
}
