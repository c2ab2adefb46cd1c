package dev.steelyard.rewrite;

import static dev.steelyard.rewrite.Store.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Result;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rewrites of the graph that always pay. They run under the full plan, where the search adds none of its own. */
@Tag("placement")
class PassesTest {
    private static final String READS = "c = dw.customers; t = dw.tags; o = src.orders;";
    private static final String FULL = "optimize: {plan: full}";
    private static Store store;

    @BeforeAll
    static void load() {
        store = new Store();
    }

    @AfterAll
    static void discard() {
        store.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            id: j, join: {with: c, on: customer = cid}; id: f, filter: qty = 1                  | f filters before "j"  | 2000 | from orders join customers on customer = cid where qty = 1
            id: j, join: {with: c, on: customer = cid}; derive: {x: amount * 2}; id: f, filter: x < 1 | f filters before "j" | 103 | from orders join customers on customer = cid where amount < 0.5
            id: r, rank: {by: [product], order_by: [id], top: 2}, at: engine; id: f, filter: product = 3 | f filters before "r" | 52 | from orders where id in (3, 203)
            id: u, unnest: {part: "split(note, 'z')"}, at: engine; id: f, filter: id = 3        | f filters before "u"  | 2    | from orders where id = 3
            id: j, join: {with: c, on: customer = cid and qty = 1}                              | j filters "o" before it joins | 2000 | from orders join customers on customer = cid where qty = 1
            from: c, id: f, filter: cid < 11; join: {with: o, on: cid = customer, type: left}   | f implies a filter    | 100  | from orders where customer < 11
            join: {with: c, on: customer = cid}; id: f, filter: "cid in (1, 2)"                 | f implies a filter    | 20   | from orders where customer < 3
            join: {with: c, on: customer = cid}; id: f, filter: (product = 1 and tier = 1) or (product = 2 and tier = 2) | f implies a filter | 100 | from orders join customers on customer = cid where product = tier and tier < 3
            from: c, id: j, join: {with: o, on: cid = customer, type: left}; filter: product = 1 | j becomes an inner join | 50 | from orders join customers on customer = cid where product = 1
            id: j, join: {with: c, on: customer = cid, type: full}; filter: product = 150       | j becomes a left join | 50   | from orders where product = 150
            """)
    void fewerRowsLeaveTheSource(String steps, String note, long moved, String plain) {
        assertThat(store.flow(READS + steps + "; select: [id]", FULL).explain()).contains(note);
        assertThat(store.gives("select id " + plain).rowsMoved()).isLessThanOrEqualTo(moved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            join: {with: c, on: customer = cid and qty * tier > 0}; filter: 4 / qty > 1         | filters before | from orders join customers on customer = cid where qty in (1, 2) and tier > 0
            join: {with: c, on: customer = cid and qty * tier > 0}; derive: {x: 4 / qty}; filter: x > 1 | filters before | from orders join customers on customer = cid where qty in (1, 2) and tier > 0
            join: {with: c, on: customer = cid}; filter: qty = 1, at: dw                        | filters before | from orders join customers on customer = cid where qty = 1
            rank: {by: [product], order_by: [id], top: 1}; filter: customer > 150               | filters before | from orders where id between 151 and 200
            sort: {by: [id], limit: 10}; filter: qty = 1                                        | filters before | from orders where id in (1, 6)
            join: {with: c, on: customer = cid and qty = 1, type: left}; filter: cid is null    | before it joins | from orders where qty <> 1 or customer > 900
            join: {with: c, on: customer = cid and qty = 1, type: anti}                         | before it joins | from orders where qty <> 1 or customer > 900
            from: c, id: few, filter: cid < 11; from: o, join: {with: few, on: customer = cid, type: anti} | implies | from orders where customer is null or customer > 10
            from: c, id: few, filter: cid < 11; from: o, join: {with: few, on: customer = cid, type: left}; filter: tier is null | implies | from orders where customer is null or customer > 10 or customer in (4, 8)
            join: {with: c, on: customer = cid}; filter: (product = 1 and tier = 1) or region = 'r2' | filter on the stream | from orders join customers on customer = cid where (product = 1 and tier = 1) or region = 'r2'
            join: {with: c, on: customer = cid, type: left}; filter: "coalesce(tier, 1) = 1"    | becomes | from orders left join customers on customer = cid where tier is null or tier = 1
            join: {with: c, on: customer = cid, type: left}; filter: tier = 1 or qty = 1        | becomes | from orders left join customers on customer = cid where tier = 1 or qty = 1
            join: {with: t, on: product = tagged, type: left}                                   | does not join | from orders left join tags on product = tagged
            lookup: {with: c, on: customer = cid, fetch: [tier], missing: drop}                 | does not join | from orders where customer <= 900
            """)
    void aNearMissIsLeftAsItIs(String steps, String note, String plain) {
        assertThat(store.flow(READS + steps + "; select: [id]", FULL).explain()).doesNotContain(note);
        store.gives("select id " + plain);
    }

    @Test
    void noFilterPassesAStop() {
        String steps = READS + "id: j, join: {with: c, on: customer = cid}; id: f, filter: customer = 1; select: [id]";

        Result run = store.flow(steps, "optimize: {plan: full, stop_at: j}")
                .gives("select id from orders where customer = 1");

        assertThat(run.rowsMoved()).isGreaterThan(ORDERS);
    }

    @Test
    void lookupsWhoseColumnsNothingUsesReadNoTable() {
        store.flow("""
                c = src.customers; p = src.products; o = dw.orders
                lookup: {with: c, on: customer = cid, fetch: [tier]}
                join: {with: p, on: tier = pid, type: left}
                select: [id]
                """, FULL);

        Result run = store.gives("select id from orders");

        assertThat(run.sites()).containsEntry("c", "").containsEntry("p", "");
        assertThat(run.rowsMoved()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            with: t, on: product = tagged, fetch: [tag]                  | more than one match
            with: c, on: customer = cid, fetch: [tier], missing: reject  | no match in c
            """)
    void anUnusedLookupStillObjects(String lookup, String message) {
        store.flow(READS + "lookup: {" + lookup + "}; filter: id < 0; select: [id]", FULL);

        assertThat(store.command("run").exits(1).err()).contains(message);
    }

    @Test
    void onlyTheColumnsInUseAreReadOrComputed() {
        store.flow(
                "o = src.orders; derive: {bad: 1 / qty}; filter: product = 5; select: [id]",
                "optimize: {plan: engine}");

        assertThat(store.command("compile").exits(0).out()).contains("product").doesNotContain("note", "qty");
        store.gives("select id from orders where product = 5");
    }

    @Test
    void adjacentStepsAreOnePass() {
        store.flow(
                "read: {connection: src, table: orders}; filter: qty = 1; derive: {x: amount * 2}; filter: product = 1; select: [x]",
                "optimize: {plan: source}");

        assertThat(store.command("compile").exits(0).out().replaceAll("\\s+", " "))
                .containsPattern(
                        "select [^()]*amount \\* 2 as x from public.orders \\w+ where \\w+.qty = 1 and \\w+.product = 1");
        store.gives("select amount * 2 from orders where product = 1");
    }

    @Test
    void twoReadsAndTwoLookupsAreDoneOnce() {
        store.flow("""
                c = src.customers; o = src.orders
                id: first, lookup: {with: c, on: customer = cid, fetch: [tier]}; select: [id, tier]; > other
                again = src.customers; twice = src.orders
                id: second, lookup: {with: again, on: customer = cid, fetch: [region]}; select: [id, region]
                """, "optimize: {plan: target}");

        assertThat(store.explain()).contains("twice shares the read of \"o\"", "second shares the work of \"first\"");
        Result run = store.gives("select id, region from orders left join customers on customer = cid");

        store.holds("other", "select id, tier from orders left join customers on customer = cid");
        assertThat(run.sites()).containsEntry("again", "src").containsEntry("second", "dw");
        assertThat(run.rowsMoved()).isEqualTo(ORDERS + 900);
    }

    @Test
    void twoDrawsOfAQueryAreNotShared() {
        String draw = "read: {connection: src, query: select random() as r}";
        store.flow(
                "id: a, " + draw + "; id: b, " + draw + "; union: [a, b]; aggregate: {compute: {n: count(distinct r)}}",
                "optimize: {plan: engine}");

        assertThat(store.explain()).doesNotContain("shares");
        store.gives("values (2)");
    }

    @Test
    void aReadThatNeedsAWriteIsNotSharedWithOneThatDoesNot() {
        try (Store changed = new Store()) {
            changed.flow("""
                    before = dw.tags; id: w, write: {connection: dw, table: tags}
                    after = dw.tags, needs: [w]; union: [before, after]; aggregate: {compute: {n: count(*)}}
                    """, FULL);

            assertThat(changed.explain()).doesNotContain("shares");
            changed.gives("values (600)");
        }
    }

    @Test
    void aSortThatNothingSeesIsDropped() {
        Result run = store.flow("c = src.customers; id: s, sort: [region]; select: [cid]", FULL)
                .gives("select cid from customers");

        assertThat(run.sites()).containsEntry("s", "");
    }

    @Test
    void aSortStaysForALimitOrAPreview() {
        store.flow(
                "c = src.customers; id: s, sort: [cid desc]; id: top, sort: {by: [cid], limit: 2}; select: [cid]",
                FULL);

        assertThat(store.gives("values (1), (2)").sites()).containsEntry("top", "src");
        assertThat(store.command("preview", "--step", "s", "--limit", "2", "--json")
                        .exits(0)
                        .json()
                        .findValuesAsText("cid"))
                .containsExactly("900", "899");
    }
}
