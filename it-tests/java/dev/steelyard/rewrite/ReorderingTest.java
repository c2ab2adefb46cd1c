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

/** The swaps, splits and merges that the balanced plan makes where they save time. */
@Tag("placement")
class ReorderingTest {
    private static final String STAR = """
            c = dw.customers; p = src.products; id: few, filter: kind = 'k1'; o = src.orders
            id: who, lookup: {with: c, on: customer = cid, fetch: [tier]}
            """;
    private static final String UNION = "a = src.orders; b = dw.orders; id: u, union: [a, b];";
    private static final String TWICE = "(select * from orders union all select * from orders) o";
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
            join: {with: few, on: product = pid}
            join: {with: few, on: product = pid, type: semi}
            lookup: {with: few, on: product = pid, fetch: [kind], missing: drop}
            """)
    void aJoinAtTheStreamsSourceGoesFirst(String join) {
        store.flow(STAR + "id: what, " + join + "; select: [id, tier]");

        Result run =
                store.gives("select id, tier from orders left join customers on customer = cid where product % 50 = 1");

        assertThat(run.sites()).containsEntry("what", "src").containsEntry("who", "dw");
        assertThat(run.rowsMoved()).isEqualTo(200);
    }

    @Test
    void aLookupOnALookupsColumnJoinsTheTwoTablesFirst() {
        store.flow("""
                c = dw.customers; p = dw.products; o = src.orders
                lookup: {with: c, on: customer = cid, fetch: [tier]}
                id: what, lookup: {with: p, on: tier = pid, fetch: [kind]}
                filter: "coalesce(kind, '') <> 'k1'"
                aggregate: {by: [kind], compute: {n: count(kind || cast(qty as text))}}
                """);

        assertThat(store.explain()).contains("what joins before");
        store.gives(
                "select kind, count(kind) from orders left join customers on customer = cid left join products on tier = pid"
                        + " where kind is distinct from 'k1' group by 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            join: {with: few, on: product = pid, type: right}           | right join products on product = pid where kind = 'k1'
            join: {with: few, on: tier = pid}                           | where tier = 1
            join: {with: few, on: product = pid}, at: dw                | where product % 50 = 1
            filter: qty * tier > 0; join: {with: few, on: 4 / qty = pid} | where qty > 2 and tier > 0
            sort: {by: [id], limit: 90}; join: {with: few, on: product = pid} | where id in (1, 51)
            """)
    void aJoinThatWouldSeeOrGiveOtherRowsStays(String steps, String plain) {
        store.flow(STAR + steps + "; select: [id, tier]");

        assertThat(store.explain()).doesNotContain("joins before");
        store.gives("select id, tier from orders left join customers on customer = cid " + plain);
    }

    @Test
    void aLookupThatObjectsSeesTheRowsThatALaterJoinRemoves() {
        store.flow(STAR.replace("[tier]", "[tier], missing: reject")
                + "join: {with: few, on: product = pid and customer < 900}");

        assertThat(store.command("run").exits(1).err()).contains("no match in c");
    }

    @Test
    void aDeriveThatItsSourceCannotRunWaitsForTheJoin() {
        store.flow("""
                p = src.products; id: few, filter: kind = 'k1'; o = src.orders
                id: d, derive: {x: "regexp_replace(note, '(?<=a)b++', '')"}
                id: j, join: {with: few, on: product = pid}
                select: [id, x]
                """);

        Result run = store.gives("select id, regexp_replace(note, 'ab+', 'a', 'g') from orders where product % 50 = 1");

        assertThat(run.sites()).containsEntry("j", "src").containsEntry("d", "engine");
        assertThat(run.rowsMoved()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            from: few, join: {with: d, on: pid = id + 100, type: left} | select id, case when id > 0 then md5(note) end from products left join orders on pid = id + 100 where kind = 'k1'
            join: {with: few, on: product = pid and x > kind}          | select id, md5(note) from orders where false
            """)
    void aDeriveThatTheJoinPadsOrReadsStays(String join, String plain) {
        store.flow(
                "p = src.products; id: few, filter: kind = 'k1'; o = src.orders; id: d, derive: {x: \"coalesce(md5(note), '')\"};"
                        + join + "; select: [id, x]");

        assertThat(store.explain()).doesNotContain("computes x");
        store.gives(plain);
    }

    @Test
    void aDeriveIsSplitIntoWhatNarrowsAndWhatWidens() {
        store.flow("""
                k = dw.customers; o = src.orders
                id: d, derive: {n: length(note), a: "'a' || id", b: "'b' || id", c: "'c' || id", e: "'e' || id", f: "'f' || id"}
                lookup: {with: k, on: customer = cid, fetch: [tier]}
                select: [id, n, a, b, c, e, f, tier]
                """);

        Result run = store.gives(
                "select id, 128, 'a' || id, 'b' || id, 'c' || id, 'e' || id, 'f' || id, tier from orders left join customers on customer = cid");

        assertThat(run.sites()).containsEntry("d", "src+dw");
        assertThat(bytesMoved(run)).isLessThan(ORDERS * 30L);
    }

    @Test
    void aDeriveThatNarrowsGoesAheadOfTheMove() {
        store.flow("c = dw.customers; o = src.orders; lookup: {with: c, on: customer = cid, fetch: [tier]};"
                + "id: d, derive: {n: length(note)}; select: [id, tier, n]");

        Result run = store.gives("select id, tier, 128 from orders left join customers on customer = cid");

        assertThat(run.sites().get("d")).startsWith("src");
        assertThat(bytesMoved(run)).isLessThan(ORDERS * 40L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            join: {with: c, on: customer = cid and qty * tier > 0}        | length(note) / qty        | 128 / qty from orders join customers on customer = cid and qty * tier > 0
            from: c, join: {with: o, on: cid - 10 = id, type: left}       | coalesce(length(note), 0) | coalesce(length(note), 0) from customers left join orders on cid - 10 = id
            """)
    void aDeriveThatCanFailOrFillsInPaddingStays(String join, String value, String plain) {
        store.flow("c = dw.customers; o = src.orders;" + join + "; derive: {n: \"" + value + "\"}; select: [id, n]");

        assertThat(store.explain()).doesNotContain("computes n before");
        store.gives("select id, " + plain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            derive: {x: amount * 2}; aggregate: {by: [qty], compute: {s: sum(x), m: avg(product), n: count(*), hi: max(id)}} | 5 | qty, sum(amount * 2), round(avg(product), 6), count(*), max(id) | group by 1
            filter: id < 0 or length(note) = qty; aggregate: {compute: {n: count(*), s: sum(qty)}} | 1 | count(*), sum(qty) | where false
            select: [qty, product]; distinct: true          | 200  | distinct qty, product | ~~
            select: [id]; sort: {by: [id], limit: 3}        | 3    | id | order by id limit 3
            filter: qty > 0; filter: 4 / qty = 4; select: [id] | 2000 | id | where qty = 1
            """)
    void workAfterAUnionStartsAtEachSource(String steps, long moved, String list, String rest) {
        Result run = store.flow(UNION + steps).gives("select " + list + " from " + TWICE + " " + rest);

        assertThat(run.rowsMoved()).isLessThanOrEqualTo(moved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            aggregate: {compute: {n: count(distinct product)}}                             | values (200)
            derive: {n: row_number() over (order by id)}; filter: n < 4; select: [id, n]   | values (1, 1), (1, 2), (2, 3)
            aggregate: {compute: {n: count(*)}}, at: dw                                    | values (20000)
            """)
    void workThatNeedsAllOfAUnionIsNotDistributed(String steps, String plain) {
        assertThat(store.flow(UNION + steps).explain()).doesNotContain("each branch");
        store.gives(plain);
    }

    @Test
    void theSameJoinInEachBranchIsDoneOnce() {
        Result run = store.flow(branches("inner", "id = entry"))
                .gives("select id, book from orders join ledger on id = entry where qty in (1, 2)");

        assertThat(run.out()).contains("runs once for all branches");
        assertThat(run.sites()).containsEntry("one", "dw").containsEntry("two", "dw");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inner | product = entry
            right | id = entry
            """)
    void joinsThatDifferOrKeepTheTablesRowsStayInTheirBranches(String type, String second) {
        String plain = "select id, book from (select * from orders where qty = %d) o " + type + " join ledger on %s";

        assertThat(store.flow(branches(type, second)).explain()).doesNotContain("runs once");
        store.gives(plain.formatted(1, "id = entry") + " union all " + plain.formatted(2, second));
    }

    @Test
    void filtersOfOneTableAreOnePass() {
        store.flow("""
                l = src.ledger; id: a, filter: entry = 5; > other
                m = src.ledger; id: b, filter: entry < 3
                from: m, id: c, filter: entry = 5
                from: m, id: d, filter: entry = 2
                union: [b, c, d]
                """);

        assertThat(store.command("compile").exits(0).out()).containsOnlyOnce("from public.ledger");
        Result run = store.gives("values (1, 1), (2, 2), (5, 5), (2, 2)");

        store.holds("other", "values (5, 5)");
        assertThat(run.rowsMoved()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"entry, true", "entry + 1 - 1, false"})
    void aRoutesLanesAreOnePassUnlessTheyCanFail(String value, boolean merged) {
        store.flow("l = src.ledger; id: r, route: {a: %1$s = 1, b: %1$s = 2, c: %1$s = 3, d: %1$s = 4}".formatted(value)
                + "; from: r.a, > other; union: [r.b, r.c, r.d]");

        assertThat(store.explain().contains("in one pass for its outputs")).isEqualTo(merged);
        store.gives("values (2, 2), (3, 3), (4, 4)");
        store.holds("other", "values (1, 1)");
    }

    @Test
    void twoLookupsOfOneBigTableBothSendTheirKeys() {
        store.flow("""
                l = src.ledger; again = src.ledger; p = dw.products; filter: kind = 'k1'; derive: {n: length(kind)}
                lookup: {with: l, on: pid = entry, fetch: [book], multiple: all}
                lookup: {with: again, on: n = entry, fetch: [{second: book}], multiple: all}
                select: [pid, book, second]
                """);

        Result run = store.gives("select pid, pid % 7, 2 from products where kind = 'k1'");

        assertThat(run.rowsMoved()).isLessThan(20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lookup: {with: t, on: pid = tagged, fetch: [tag], cache: keys}; filter: kind = 'none'
            id: none, filter: kind = 'none'; lookup: {with: t, on: pid = tagged, fetch: [tag], cache: keys}; > other; from: p, lookup: {with: t, on: pid = tagged, fetch: [tag]}; select: [pid]
            """)
    void sentKeysHideNoSecondMatch(String steps) {
        store.flow("t = src.tags; p = dw.products;" + steps);

        assertThat(store.command("run").exits(1).err()).contains("more than one match");
    }

    private static String branches(String type, String second) {
        return """
                l = dw.ledger; o = src.orders; id: r, route: {a: qty = 1, b: qty = 2}
                id: one, from: r.a, join: {with: l, on: id = entry, type: %1$s}
                id: two, from: r.b, join: {with: l, on: %2$s, type: %1$s}
                union: [one, two]; select: [id, book]
                """.formatted(type, second);
    }

    private static long bytesMoved(Result run) {
        return run.json()
                .required("transfers")
                .valueStream()
                .mapToLong(transfer -> transfer.get("bytes").asLong())
                .sum();
    }
}
