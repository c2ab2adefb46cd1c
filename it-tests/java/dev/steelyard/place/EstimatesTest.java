package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Estimates against what plain SQL counts. The tables are small enough for ANALYZE to sample all of their rows. */
@Tag("placement")
class EstimatesTest {
    private static final String SALE = """
            create table sale(id int primary key, shop int, item int, status char(6), sold date, note varchar(30), amount numeric(8,2), paid boolean);
            insert into sale select i, case when i % 2 = 0 then 1 else 2 + i % 199 end, i % 997,
              case when i % 100 = 3 then 'secret' when i % 10 = 1 then 'open' else 'done' end,
              date '2020-01-01' + i * 7 % 1461, case when i % 5 <> 0 then concat(chr(97 + i % 7), '-', i) end, i * i / 4e5, i % 20 <> 7
            from generate_series(1, 20000) g(i);
            """;
    private static final String READS = """
            steps:
            - {id: shops, read: {connection: src, table: shop}}
            - {id: north, filter: region = 'north'}
            - {id: visits, read: {connection: src, table: visit}}
            - {id: stock, read: {connection: src, table: stock}}
            - {id: listed, values: {columns: {wanted: int}, rows: [[1], [2]]}}
            - {id: sales, read: {connection: src, table: sale}}
            """;

    private static Workspace postgres;

    @BeforeAll
    static void load() {
        postgres = new Workspace(Layout.SPLIT);
        postgres.src().sql(SALE + """
                create table shop as select i as shop_id, case when i % 4 = 0 then 'north' else 'south' end as region from generate_series(101, 400) g(i);
                alter table shop add primary key (shop_id);
                create table visit as select case when i <= 300 then 1 else 2 + i % 199 end as place from generate_series(1, 1000) g(i);
                create table stock as select distinct shop as at_shop, item as of_item from sale;
                alter table stock add primary key (at_shop, of_item);
                create view open_sale as select * from sale where status = 'open';
                create table event(day date, kind int, n int) partition by range (day);
                do $$ begin for y in 2000..2029 loop
                  execute format('create table event_%s partition of event for values from (%L) to (%L)', y, make_date(y, 1, 1), make_date(y + 1, 1, 1));
                end loop; end $$;
                insert into event select date '2000-01-01' + i / 3, i % 7, i from generate_series(0, 32000) g(i);
                do $$ begin for y in 2000..2029 loop execute format('analyze event_%s', y); end loop; end $$;
                analyze sale, shop, visit, stock
                """);
    }

    @AfterAll
    static void discard() {
        postgres.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            status = 'secret'
            status <> 'done'
            status in ('open', 'secret')
            status not in ('done', 'open')
            status = 'open' or status = 'secret'
            upper(status) = 'OPEN'
            shop = 1
            shop = 50
            id < 500
            500 >= id
            id + 1000 > 20000
            id between 9000 and 9400
            amount > 900
            sold >= date '2021-03-01' and sold < date '2021-03-01' + interval '2' month
            sold < date '2020-02-01' or sold > date '2023-12-01'
            extract(year from sold) = 2022
            id % 100 = 3
            note is null
            note like 'c-%'
            note like concat('c', '-%')
            note not like 'c-%'
            note >= 'f'
            substring(note, 1, 1) in ('a', 'b')
            coalesce(note, 'none') = 'none'
            not paid
            case when id <= 1000 then 'early' else 'late' end = 'early'
            """)
    void aFilterKeepsTheShareThatTheSampleShows(String condition) {
        assertClose(
                estimate(postgres, READS + "- filter: \"" + condition + "\""), "select from sale where " + condition);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            join: {with: visits, on: shop = place}                      | select from sale join visit on shop = place
            join: {with: listed, on: shop = wanted}                     | select from sale where shop in (1, 2)
            join: {with: stock, on: shop = at_shop and item = of_item}  | select from sale
            join: {with: stock, on: item = of_item}                     | select from sale join stock on item = of_item
            join: {with: north, on: id = shop_id, type: semi}           | select from shop where region = 'north'
            join: {with: north, on: item = shop_id, type: anti}         | select from sale where item not in (select shop_id from shop where region = 'north')
            join: {with: shops, on: item = shop_id, type: left}         | select from sale
            join: {with: shops, on: item = shop_id, type: left}; filter: region is not null | select from sale join shop on item = shop_id
            aggregate: {by: [status, paid], compute: {n: count(*)}}     | values (1), (2), (3), (4), (5), (6)
            derive: {y: extract(year from sold)}; aggregate: {by: [y], compute: {n: count(*)}} | select distinct extract(year from sold) from sale
            derive: {m: "date_trunc('month', sold)"}; aggregate: {by: [m], compute: {n: count(*)}} | select distinct date_trunc('month', sold) from sale
            derive: {m: id % 100, one: 1}; aggregate: {by: [m, one], compute: {n: count(*)}} | select distinct id % 100 from sale
            derive: {t: cast(item as varchar)}; aggregate: {by: [t], compute: {n: count(*)}} | select distinct item from sale
            filter: item < 100; aggregate: {by: [item], compute: {n: count(*)}} | select distinct item from sale where item < 100
            filter: status = 'secret'; aggregate: {by: [item], compute: {n: count(*)}} | select distinct item from sale where status = 'secret'
            join: {with: shops, on: item = shop_id}; aggregate: {by: [shop_id, region], compute: {n: count(*)}} | select from shop
            derive: {r: row_number() over (partition by item order by id)}; filter: r = 1 | select distinct item from sale
            sql: select status from sales union select 'lost' from shops | values (1), (2), (3), (4)
            read: {connection: src, table: open_sale}                   | select from open_sale
            read: {connection: src, query: select id from sale where id <= 700} | select from sale where id <= 700
            read: {connection: src, table: event}; filter: kind = 3     | select from event where kind = 3
            read: {connection: src, table: event}; filter: n < 16000    | select from event where n < 16000
            read: {connection: src, table: event}; aggregate: {by: [day], compute: {c: count(*)}} | select distinct day from event
            """)
    void laterStepsFollowTheStatistics(String steps, String plain) {
        assertClose(estimate(postgres, READS + "- " + steps.replace("; ", "\n- ")), plain);
    }

    @Test
    void aQueryIsNotRunAndAFailedExplainLeavesTheDefault() {
        postgres.src().sql("create sequence counter");
        assertThat(estimate(
                        postgres,
                        "steps:\n- read: {connection: src, query: \"select nextval('counter') as n from shop\"}"))
                .isEqualTo(300);
        assertThat(postgres.src().rows("select is_called from counter")).containsIgnoringCase("f");

        assertThat(estimate(postgres, "steps:\n- read: {connection: src, query: select 1 / 0 as n from shop}"))
                .isEqualTo(100_000);
    }

    @Test
    void noSampledValueIsPrinted() {
        estimate(postgres, READS + "- filter: status <> 'done'");
        assertThat(postgres.command("explain").exits(0).out()).contains("sales").doesNotContain("secret");
    }

    @Test
    void mariaDbTellsOfHistogramsIndexesAndQueries() {
        try (Workspace maria = new Workspace(Layout.MARIADB_SPLIT)) {
            maria.src().sql("""
                    create table sale(id int primary key, shop int, item int);
                    insert into sale select seq, if(seq % 2 = 0, 1, 2 + seq % 199), seq * seq div 4000 from seq_1_to_4000;
                    analyze table sale persistent for all;
                    create table keyed(id int primary key, item int);
                    create index by_item on keyed(item);
                    insert into keyed select seq, seq % 40 from seq_1_to_4000;
                    analyze table keyed
                    """);
            String sale = "steps:\n- read: {connection: src, table: sale}\n- filter: ";
            assertThat(estimate(maria, sale + "shop = 1")).isBetween(1700.0, 2300.0);
            assertThat(estimate(maria, sale + "item < 1000")).isBetween(1700.0, 2300.0);
            assertThat(estimate(maria, sale.replace("sale", "keyed") + "item = 1"))
                    .isBetween(45.0, 120.0);
            assertThat(estimate(maria, "steps:\n- read: {connection: src, query: select id from sale where id <= 300}"))
                    .isBetween(250.0, 650.0);
        }
    }

    @Test
    void aTextIsAsWideAsItsParts() {
        String steps = READS + "- derive: {wide: \"concat(md5(status), repeat('x', 68))\"}\n- select: [wide]";
        estimate(postgres, steps);
        JsonNode transfers =
                postgres.command("explain", "--json", "--plan", "source").json().get("transfers");
        assertThat(transfers.get(0).get("bytes").asDouble()).isBetween(1.9e6, 2.1e6);
    }

    @Test
    void filesTellOfTheirColumns() {
        String groups = "}\n- aggregate: {by: [status], compute: {n: count(*)}}";
        postgres.flow(READS + "- {from: sales, write: {file: sale.csv}}\n- {from: sales, write: {file: sale.parquet}}")
                .command("run")
                .exits(0);

        assertThat(estimate(postgres, "steps:\n- read: {file: sale.csv" + groups))
                .isEqualTo(3);
        assertThat(estimate(postgres, "steps:\n- read: {file: sale.parquet" + groups))
                .isEqualTo(3);
        assertClose(
                estimate(postgres, "steps:\n- read: {file: sale.csv}\n- filter: note is null"),
                "select from sale where note is null");
        assertClose(
                estimate(postgres, "steps:\n- read: {file: sale.parquet}\n- filter: id > 19000"),
                "select from sale where id > 19000");
    }

    private static double estimate(Workspace workspace, String steps) {
        Result explained = workspace
                .flow(steps + "\n- {id: last, write: {connection: dw, table: result, create: true}}")
                .command("explain", "--json", "--plan", "engine", "--no-history")
                .exits(0);
        JsonNode all = explained.json().get("steps");
        return all.get(all.size() - 1).get("estimated_rows").asDouble();
    }

    private static void assertClose(double estimate, String plain) {
        double actual = Double.parseDouble(postgres.src()
                .rows("select count(*) from (" + plain + ") counted")
                .strip());
        assertThat(estimate).isBetween(actual / 1.2, actual * 1.2);
    }
}
