package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test checks where the steps ran, why, and that the rows are still right. */
@Tag("placement")
class PlacementTest {
    private static final String FLOW = """
            steps:
              - {id: customers, read: {connection: dw, table: customer}}
              - {id: orders, read: {connection: src, table: orders}}
              - id: paid
                filter: status = 'paid'
              - id: totals
                aggregate: {by: [customer_id], compute: {total: sum(amount)}}
              - id: named
                join: {with: customers, on: customer_id = customers.id}
              - {id: picked, select: [name, total]}
              - {id: load, write: {connection: dw, table: result}}
            """;

    private final Workspace workspace = filled(Layout.SPLIT);

    private static Workspace filled(Layout layout) {
        Workspace filled = new Workspace(layout);
        filled.src().sql("""
                create table orders (id int primary key, customer_id int, status varchar(4), amount int);
                insert into orders select i, i % 2, case when i <= 100 then 'paid' else 'open' end, i
                from generate_series(1, 2000) g(i);
                analyze
                """);
        filled.dw().sql("""
                create table customer (id int primary key, name varchar(9));
                insert into customer values (0, 'even'), (1, 'odd');
                create table result (name varchar(9), total bigint);
                analyze
                """);
        return filled;
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @CsvSource({
        "engine,   engine engine engine, 2004",
        "source,   src    src    engine, 6",
        "target,   dw     dw     dw,     2000",
        "full,     src    src    dw,     2",
        "balanced, src    src    dw,     2"
    })
    void eachPlanMeansWhatItsNameSays(String plan, String sites, long moved) {
        Result run = run(FLOW, "--plan", plan);

        assertThat(work(run)).isEqualToNormalizingWhitespace(sites);
        assertThat(run.rowsMoved()).isEqualTo(moved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prefer: {aggregate: target}      | src dw dw         | totals | prefer puts aggregate steps at target
            prefer: {join: engine}           | src src engine    | named  | prefer puts join steps at engine
            prefer: {filter: dw}             | dw dw dw          | paid   | prefer puts filter steps at dw
            prefer: {join: [source, engine]} | src src engine    | named  | engine, as source cannot hold: its rows come from src and dw
            avoid: [src]                     | dw dw dw          | paid   | avoid keeps work off src
            avoid: [dw]                      | src src engine    | named  | avoid keeps work off dw
            stop_at: totals                  | src engine dw     | totals | stop_at lets nothing be pushed across it
            """)
    void aWishMovesAStep(String wish, String sites, String step, String reason) {
        Result run = run(FLOW + "optimize: {" + wish + "}", "--strict");

        assertThat(work(run)).isEqualTo(sites);
        assertThat(reason(run, step)).contains(reason);
    }

    @ParameterizedTest
    @CsvSource({"engine, balanced, engine", "target, balanced, dw", "dw, source, dw", "source, engine, src"})
    void aPinHoldsUnderAnyPlan(String place, String plan, String site) {
        Result run = run(pinned("totals", place), "--plan", plan);

        assertThat(run.sites()).containsEntry("totals", site);
        assertThat(reason(run, "totals")).isEqualTo("pinned by at: " + place);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            named | source | its rows come from src and dw
            named | src    | src is only read
            """)
    void aPinThatCannotHoldIsAMistake(String step, String place, String reason) {
        Result run = workspace.flow(pinned(step, place)).command("run").exits(2);

        assertThat(run.err()).contains("flow.yaml:9:9: PIN_CANNOT_HOLD", reason, "hint:");
        assertThat(workspace.dw().rows("select * from result")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"orders, src", "load, dw"})
    void aReadOrAWriteCannotLeaveItsTable(String step, String site) {
        workspace.flow(FLOW.replace("{id: " + step + ",", "{id: " + step + ", at: engine,"));

        assertThat(workspace.command("validate").exits(2).err()).contains("PIN_CANNOT_HOLD", "in " + site);
    }

    @Test
    void aPreferenceGivesWayWithItsReasonUnlessStrict() {
        Result run = run(FLOW + "optimize: {prefer: {join: source}}");

        String reason = "the preference for source gives way, because its rows come from src and dw";
        assertThat(reason(run, "named")).isEqualTo(reason);
        assertThat(workspace.command("run", "--strict").exits(2).err()).contains("PREFERENCE_CANNOT_HOLD", reason);
    }

    @Test
    void strictRefusesAFullPlanThatUsesTheEngine() {
        Result run = run(FLOW + "optimize: {plan: full, stop_at: totals}");

        assertThat(run.sites()).containsEntry("totals", "engine");
        assertThat(workspace.command("run", "--strict").exits(2).err())
                .contains("LEFT_IN_ENGINE", "\"totals\"", "stop_at");
    }

    @Test
    void balancedReducesBeforeTheMove() {
        Result run = run(FLOW);

        assertThat(reason(run, "orders")).isEqualTo("reads public.orders");
        assertThat(reason(run, "paid")).isEqualTo("keeps about 5% of the rows of \"orders\"");
        assertThat(reason(run, "totals")).isEqualTo("reduces about 100 rows to 2");
        assertThat(reason(run, "named")).isEqualTo("the rows of \"totals\" move there, to meet those of \"customers\"");
        assertThat(reason(run, "load")).isEqualTo("loads public.result");
    }

    @Test
    void balancedMultipliesAfterTheMove() {
        workspace.src().sql("""
                create table item as select i as id, i % 2 as shelf from generate_series(1, 200) g(i);
                analyze
                """);
        workspace.flow("""
                steps:
                  - {id: others, read: {connection: src, table: item}}
                  - {id: renamed, select: [{other: id}, shelf]}
                  - read: {connection: src, table: item}
                  - {id: pairs, join: {with: renamed, using: [shelf]}}
                  - write: {connection: dw, table: pairs, create: true}
                """);

        Result run = workspace.command("run", "--json").exits(0);

        assertThat(run.sites()).containsEntry("pairs", "dw");
        assertThat(reason(run, "pairs")).isEqualTo("makes about 20,000 rows from 200, so it runs after the move");
        assertThat(run.rowsMoved()).isEqualTo(200);
        assertThat(workspace.dw().rows("select count(*) from pairs")).isEqualTo("20000\n");
    }

    @Test
    void aStepThatNothingNeedsSaysSo() {
        Result run = run(FLOW.replace("  - {id: load,", "  - {id: ordered, sort: [name]}\n  - {id: load,")
                + "  - {id: spare, from: orders, filter: amount > 0}");

        assertThat(run.sites()).contains(entry("ordered", ""), entry("spare", ""));
        assertThat(reason(run, "ordered")).isEqualTo("not run: nothing after it keeps an order");
        assertThat(reason(run, "spare")).isEqualTo("not run: nothing uses its rows");
    }

    @Test
    void aReadOnlyH2IsNotAskedToJoinWithoutAnIndex() {
        try (Workspace h2 = filled(Layout.H2_SPLIT)) {
            h2.flow("""
                    steps:
                      - read: {connection: src, table: orders}
                      - {id: amounts, select: [amount]}
                      - read: {connection: src, table: orders}
                      - {id: matched, join: {with: amounts, using: [amount]}}
                      - select: [{total: amount}]
                      - write: {connection: dw, table: result}
                    """);

            Result run = h2.command("run", "--json").exits(0);

            assertThat(run.sites()).containsEntry("matched", "dw");
            assertThat(reason(run, "matched")).contains("src would try every pair of rows");
            assertThat(h2.dw().rows("select count(*), sum(total) from result")).isEqualTo("2000|2001000\n");
        }
    }

    @Test
    void twoSpellingsOfOneDatabaseAreOneSite() {
        try (Workspace one = filled(Layout.SAME)) {
            String url = one.dw().url();
            one.write(
                    "connections.yaml",
                    "src: {url: '%s', user: postgres}\ndw: {url: '%s'}"
                            .formatted(
                                    url,
                                    url.replace("jdbc:postgresql://127.0.0.1", "postgresql://postgres@localhost")));

            Result run = one.flow(FLOW).command("run", "--json").exits(0);

            assertThat(run.json().get("transfers")).isEmpty();
            assertThat(run.sites().values()).containsOnly("dw");
            assertRightRows(one);
        }
    }

    private Result run(String flow, String... options) {
        String[] all = Stream.concat(Stream.of(options), Stream.of("--json")).toArray(String[]::new);
        Result run = workspace.flow(flow).command("run", all).exits(0);
        assertRightRows(workspace);
        assertThat(workspace.command("explain", all).exits(0).sites()).isEqualTo(run.sites());
        return run;
    }

    private static void assertRightRows(Workspace loaded) {
        assertThat(loaded.dw().rows("select * from result order by name")).isEqualTo("even|2550\nodd|2500\n");
    }

    private static String pinned(String step, String place) {
        return FLOW.replace("- id: " + step + "\n", "- id: " + step + "\n    at: " + place + "\n");
    }

    private static String work(Result run) {
        return Stream.of("paid", "totals", "named").map(run.sites()::get).collect(Collectors.joining(" "));
    }

    private static String reason(Result run, String id) {
        return run.json()
                .get("steps")
                .valueStream()
                .filter(step -> step.get("id").asText().equals(id))
                .findFirst()
                .orElseThrow()
                .get("reason")
                .asText();
    }
}
