package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The rewrites that pay only across a transfer. The expected rows come from plain SQL over a copy of both tables. */
@Tag("placement")
class AlternativesTest {
    private static final int ORDERS = 20_000;
    private static final String READS =
            "- {id: watched, read: {connection: dw, table: watched}}\n- {id: orders, read: {connection: src, table: orders}}\n";
    private static final String WATCHED = """
            create table watched(customer int, code varchar(9), reason varchar(9));
            insert into watched values (7, 'c7', 'a'), (7, 'c7', 'b'), (8, 'C8', 'a'), (9, 'c9 ', 'b'), (null, null, 'c'), (5000, 'o''k', 'a');
            """;
    private static final Map<Layout, Workspace> LOADED = new EnumMap<>(Layout.class);

    @AfterAll
    static void discard() {
        LOADED.values().forEach(Workspace::close);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            join: {with: watched, using: [customer]}, select: [id, reason]                    | select id, reason from orders join watched using (customer)
            join: {with: watched, using: [customer], type: semi}, select: [id]                | select id from orders where customer in (7, 8, 9)
            join: {with: watched, on: tag = code, type: semi}, select: [id]                   | select id from orders where customer = 7
            join: {with: watched, using: [customer], type: right}, select: [id, reason]       | select id, reason from orders right join watched using (customer)
            from: watched, join: {with: orders, using: [customer], type: anti}, select: [reason] | values ('a'), ('c')
            from: watched, lookup: {with: orders, using: [customer], fetch: [id], multiple: last, order_by: id}, select: [id] | select (select max(id) from orders o where o.customer = w.customer) from watched w
            from: watched, lookup: {with: orders, on: customer = orders.serial, fetch: [tag]}, select: [tag] | select tag from watched w left join orders on w.customer = serial
            """)
    void keysGoToTheBigSide(String steps, String plain) {
        Result run = run(Layout.SPLIT, steps, plain);

        assertThat(run.out()).contains("sends the keys").doesNotContain("the rows of \\\"join_3\\\" move");
        assertThat(run.rowsMoved()).isLessThan(500);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            join: {with: watched, using: [customer], type: left}, select: [id, reason]        | select id, reason from orders left join watched using (customer)
            join: {with: watched, using: [customer], type: anti}, select: [id]                | select id from orders where customer is null or customer not in (7, 8, 9)
            join: {with: watched, using: [customer], type: full}, select: [id, reason]        | select id, reason from orders full join watched using (customer)
            from: watched, lookup: {with: orders, on: customer = orders.id, fetch: [tag], cache: full}, select: [tag] | select tag from watched w left join orders on w.customer = id
            """)
    void aSideThatIsNeededWholeGetsNoKeys(String steps, String plain) {
        Result run = run(Layout.SPLIT, steps, plain);

        assertThat(run.out()).doesNotContain("sends the keys");
        assertThat(run.rowsMoved()).isGreaterThanOrEqualTo(ORDERS);
    }

    @Test
    void keysStopAboveAWindowOrALimitThatTheyWouldChange() {
        run(
                Layout.SPLIT,
                "derive: {n: row_number() over (order by id)}, join: {with: watched, using: [customer], type: semi}, select: [n]",
                "select id from orders where customer in (7, 8, 9)");
        run(
                Layout.SPLIT,
                "sort: {by: [id], limit: 9000}, join: {with: watched, using: [customer], type: semi}, select: [id]",
                "select id from orders where customer in (7, 8, 9) and id <= 9000");
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_TO_POSTGRESQL", "MARIADB_TO_POSTGRESQL"})
    void aLookupThatAsksForKeysGetsThemUnderEveryPlan(Layout layout) {
        for (String plan : List.of("engine", "source", "target", "full", "balanced")) {
            Result run = run(
                    layout,
                    "from: watched, lookup: {with: orders, on: code = tag, fetch: [id], multiple: all, cache: keys}, select: [reason, id]",
                    "select reason, id from watched left join orders on code = 'c7' and orders.customer = 7",
                    "--plan",
                    plan);

            assertThat(run.rowsMoved()).as(plan).isLessThan(300);
        }
    }

    @Test
    void aFilterThatTheKeysImplyIsNotCountedAgain() {
        Result run = run(
                Layout.SPLIT,
                "from: watched, filter: customer < 100, lookup: {with: orders, using: [customer], fetch: [id], multiple: all, cache: keys}, select: [id]",
                "select id from watched join orders using (customer)");

        JsonNode matches = run.json().get("transfers").get(1);
        assertThat(LOADED.get(Layout.SPLIT).command("explain").out()).contains("sends the keys", "implies a filter");
        assertThat(matches.get("rows").asInt()).isEqualTo(59);
        assertThat(matches.get("estimated_rows").asInt()).isBetween(30, 120);
    }

    @Test
    void withMoreKeysThanCanBeSentTheWholeTableIsRead() {
        Result run = run(
                Layout.SPLIT,
                "series: {as: n, start: 19999, stop: 300000}, at: dw, join: {with: watched, on: \"reason = 'c'\"}, "
                        + "lookup: {with: orders, on: n = id, fetch: [id], missing: drop, cache: keys}, select: [id]",
                "values (19999), (20000)");

        assertThat(run.json().get("transfers").findValuesAsText("rows")).contains("200001", String.valueOf(ORDERS));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            left  | by: [reason], compute: {s: sum(amount), m: avg(amount), n: count(*), k: count(amount), lo: min(tag), big: sum(serial)} | reason, sum(amount), round(avg(amount), 6), count(*), count(amount), min(tag collate "C"), sum(serial) | group by 1
            left  | compute: {s: sum(amount * 2), n: count(*)}      | sum(amount * 2), count(*) | ''
            anti  | by: [customer], compute: {n: count(*)}          | customer, count(*)        | where reason is null group by 1
            """)
    void theBigSideIsAddedUpBeforeItMoves(String type, String aggregate, String list, String rest) {
        Result run = run(
                Layout.SPLIT,
                "join: {with: watched, using: [customer], type: " + type + "}, aggregate: {" + aggregate + "}",
                "select " + list + " from orders left join watched using (customer) " + rest);

        assertThat(run.out()).contains("adds up the rows");
        assertThat(run.rowsMoved()).isLessThan(1_100);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate: {by: [reason, {odd: id % 2}], compute: {s: sum(amount)}}                       | reason, id % 2, sum(amount) | group by 1, 2
            aggregate: {by: [reason], compute: {n: count(distinct customer), s: sum(amount)}}         | reason, count(distinct customer), sum(amount) | group by 1
            aggregate: {compute: {m: max(reason), n: count(*), d: count(distinct reason)}}            | max(reason), count(*), count(distinct reason) | ''
            aggregate: {by: [reason], compute: {s: sum(id * customer)}}                               | reason, sum(id * customer)  | group by 1
            aggregate: {by: [reason, customer]}                                                         | reason, customer            | group by 1, 2
            """)
    void computedKeysAndCallsThatIgnoreRepeatsDoNotKeepTheBigSideWhole(String aggregate, String list, String rest) {
        Result run = run(
                Layout.SPLIT,
                "join: {with: watched, using: [customer], type: left}, " + aggregate,
                "select " + list + " from orders left join watched using (customer) " + rest);

        assertThat(run.rowsMoved()).isLessThan(ORDERS / 2);
    }

    @Test
    void aLookupWithNoUniqueKeyChecksOnlyTheKeysThatRepeat() {
        Result summed = run(
                Layout.SPLIT,
                "lookup: {with: watched, on: customer = watched.customer + 2000, fetch: [reason]}, aggregate: {by: [reason], compute: {n: count(*)}}",
                "values (null, " + ORDERS + ")");
        assertThat(summed.rowsMoved()).isLessThan(ORDERS / 2);

        Result failed = LOADED.get(Layout.SPLIT)
                .flow("steps:\n" + READS + """
                        - lookup: {with: watched, using: [customer], fetch: [reason]}
                        - aggregate: {by: [reason], compute: {n: count(*)}}
                        - write: {connection: dw, table: answer}
                        """)
                .command("run")
                .exits(1);
        assertThat(failed.err()).contains("more than one match", "7");
        assertThat(LOADED.get(Layout.SPLIT).command("explain").out())
                .contains("sends any repeated keys")
                .doesNotContain("combines about");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2_TO_POSTGRESQL", "MARIADB_TO_POSTGRESQL"})
    void roughStatisticsStillLetTheBigSideBeAddedUp(Layout layout) {
        Workspace workspace = LOADED.computeIfAbsent(layout, AlternativesTest::load);
        workspace
                .dw()
                .sql(
                        "create table segment as select n as customer, n % 2 as kind from generate_series(0, 999) n; analyze segment");

        Result run = workspace.flow("""
                        steps:
                        - {id: segment, read: {connection: dw, table: segment}}
                        - read: {connection: src, table: orders}
                        - join: {with: segment, using: [customer]}
                        - aggregate: {by: [kind], compute: {n: count(*)}}
                        - write: {connection: dw, table: by_kind, create: true}
                        """).command("run", "--json").exits(0);

        assertThat(workspace.dw().rows("select sum(n) from by_kind")).isEqualTo(ORDERS - ORDERS / 501 + "\n");
        assertThat(run.rowsMoved()).isLessThan(ORDERS / 4);
    }

    @Test
    void eachOfSeveralLookupsGetsItsKeys() {
        String lookups = IntStream.rangeClosed(1, 6)
                .mapToObj(turn ->
                        "- {id: o#, read: {connection: src, query: 'select id, serial + # as s# from orders'}}\n- {id: l#, from: l@, lookup: {with: o#, on: customer = o#.id, fetch: [s#]}}\n"
                                .replace("#", "" + turn)
                                .replace("@", "" + (turn - 1)))
                .collect(Collectors.joining());
        Workspace workspace = LOADED.computeIfAbsent(Layout.SPLIT, AlternativesTest::load);
        workspace.dw().sql("drop table if exists answer");

        Result run = workspace
                .flow("steps:\n- {id: l0, read: {connection: dw, table: watched}}\n" + lookups
                        + "- write: {connection: dw, table: answer, create: true}")
                .command("run", "--json")
                .exits(0);

        assertThat(workspace.dw().rows("select s1, s6 from answer where customer = 8"))
                .isEqualTo("9|14\n");
        assertThat(run.rowsMoved()).isLessThan(100);
    }

    @Test
    void aCountOfNoRowsIsStillZero() {
        Result run = run(
                Layout.SPLIT,
                "join: {with: watched, on: customer > watched.customer + 2000, type: semi}, aggregate: {compute: {n: count(*), s: sum(amount)}}",
                "values (0, null)");

        assertThat(run.out()).contains("adds up the rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: left, using: [customer]  | count(distinct amount) | select count(distinct amount) from orders
            type: full, using: [customer]  | count(*)               | select count(*) from orders full join watched using (customer)
            type: anti, using: [customer]  | sum(100 / (customer - 7)) | select sum(100 / (customer - 7)) from orders where customer not in (7, 8, 9)
            """)
    void anAggregateThatCannotBeSplitIsNot(String join, String call, String plain) {
        assertThat(run(
                                Layout.SPLIT,
                                "join: {with: watched, " + join + "}, aggregate: {compute: {x: " + call + "}}",
                                plain)
                        .out())
                .doesNotContain("adds up the rows");
    }

    /** The steps stand on one line, each starting at its operation, or at the from before it. */
    private static Result run(Layout layout, String steps, String plain, String... options) {
        Workspace workspace = LOADED.computeIfAbsent(layout, AlternativesTest::load);
        String listed =
                "- {" + steps.replaceAll("(?<!from: watched), (join|lookup|select|aggregate):", "}\n- {$1:") + "}\n";
        workspace.dw().sql("drop table if exists answer");
        Result run = workspace
                .flow("steps:\n" + READS + listed + "- write: {connection: dw, table: answer, create: true}")
                .command(
                        "run",
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
                .exits(0);
        assertThat(workspace.dw().rows("select * from answer").lines().sorted())
                .containsExactlyElementsOf(
                        workspace.dw().rows(plain).lines().sorted().toList());
        return run;
    }

    private static Workspace load(Layout layout) {
        Workspace workspace = new Workspace(layout);
        String rows = IntStream.rangeClosed(1, ORDERS)
                .mapToObj(id -> "(" + id + ", " + id + ", " + (id % 501 == 0 ? "null" : id % 1000) + ", 'c" + id % 1000
                        + "', " + (id % 13 == 0 ? "null" : id % 97 + ".25") + ")")
                .collect(Collectors.joining(", "));
        workspace
                .databases()
                .forEach(database -> database.sql(
                        "create table orders(id int primary key, serial bigint, customer int, tag varchar(9), amount decimal(8,2)); insert into orders values "
                                + rows));
        workspace.dw().sql(WATCHED + "analyze");
        workspace.src().sql(layout == Layout.MARIADB_TO_POSTGRESQL ? "analyze table orders" : "analyze");
        return workspace;
    }
}
