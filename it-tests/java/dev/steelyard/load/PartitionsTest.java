package dev.steelyard.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Product;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whichever way a partition is replaced, nothing but its rows changes. */
@Tag("load")
class PartitionsTest {
    private static final String DEFINITIONS = Snapshots.definitions(Product.POSTGRESQL);
    private static final String FLOW = """
            steps:
              - read: {connection: src, table: incoming}
              - {id: load, write: {connection: dw, table: sale, %s}}
            """;

    private static Workspace warehouse(String settings) {
        Workspace workspace = new Workspace(Layout.SAME).flow(FLOW.formatted(settings));
        workspace.dw().sql("""
                create table incoming (id int, sold_on date);
                insert into incoming values (20, '2024-02-29'), (21, '2024-02-01'), (30, '2024-03-03');
                create table store (id int primary key);
                insert into store values (1);
                create table sale (id int check (id > 0), sold_on date, store int default 1 references store,
                  twice int generated always as (id * 2) stored, primary key (id, sold_on)) partition by range (sold_on);
                create table jan partition of sale for values from ('2024-01-01') to ('2024-02-01');
                create table feb partition of sale for values from ('2024-02-01') to ('2024-03-01');
                create table mar partition of sale for values from ('2024-03-01') to ('2024-04-01');
                create index on sale (store);
                insert into sale values (1, '2024-01-31'), (2, '2024-02-10'), (3, '2024-02-11'), (20, '2024-02-29');
                """);
        return workspace;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            swap     | select 1
            swap     | alter table feb set (fillfactor = 50); comment on table feb is 'short'; comment on column feb.id is 'no'
            swap     | create index mine on feb ((id + 1)); alter index mine alter 1 set statistics 9; alter table feb cluster on mine
            swap     | alter table feb add constraint own check (id < 99); comment on constraint own on feb is 'mine'
            swap     | alter table feb rename constraint feb_pkey to "Key"; alter table feb replica identity using index "Key"
            swap     | create view everything as table sale; grant select on sale to public; create table rest partition of sale default
            truncate | grant select on feb to public
            truncate | grant select (id) on feb to public
            truncate | alter table feb owner to pg_monitor
            truncate | create view february as table feb
            truncate | create table holder (kept feb)
            truncate | alter table feb enable row level security
            truncate | alter table feb replica identity full
            truncate | alter table feb alter store set default 7
            truncate | alter table feb add constraint own foreign key (store) references store
            truncate | create statistics paired on id, store from feb
            truncate | alter default privileges in schema public grant select on tables to public
            truncate | create trigger quiet before update on sale for each row execute function suppress_redundant_updates_trigger()
            delete   | create table refund (id int, sold_on date, foreign key (id, sold_on) references sale)
            delete   | alter table sale add foreign key (store) references store deferrable initially deferred
            """)
    void aPartitionKeepsAllButItsRows(String way, String setting) {
        try (Workspace workspace = warehouse("mode: replace_partitions")) {
            workspace.dw().sql(setting);
            String before = workspace.dw().rows(DEFINITIONS);
            String wayTaken = workspace.dw().rows("""
                    select format('select case when oid <> %s then ''swap'' when relfilenode <> %s then ''truncate''
                      else ''delete'' end from pg_class where relname = ''feb''', oid, relfilenode)
                    from pg_class where relname = 'feb'
                    """);

            assertThat(counts(workspace.command("run", "--json"))).isEqualTo("+3 -3");

            assertThat(workspace.dw().rows(DEFINITIONS)).isEqualTo(before);
            assertThat(workspace.dw().rows("select id, store, twice from sale order by id"))
                    .isEqualTo("1|1|2\n20|1|40\n21|1|42\n30|1|60\n");
            assertThat(workspace.dw().rows(wayTaken)).isEqualTo(way + "\n");
        }
    }

    @Test
    void aUserWithRightsOnlyOnTheParentDeletesAndLoadsInPlace() {
        try (Workspace workspace = warehouse("mode: replace_partitions")) {
            workspace
                    .dw()
                    .sql(
                            "create user partition_guest password 'p'; grant select, insert, delete on sale, incoming to partition_guest");
            workspace.write("connections.yaml", """
                    src: {url: '%s', user: partition_guest, password: p}
                    dw: {url: '%1$s', user: partition_guest, password: p}
                    """.formatted(workspace.dw().url()));

            assertThat(counts(workspace.command("run", "--json"))).isEqualTo("+3 -3");
            assertThat(workspace.dw().rows("select id from sale order by id")).isEqualTo("1\n20\n21\n30\n");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            +5 -3 | 6 | mode: replace_partitions, partition_every: month
            +5 -5 | 4 | mode: replace_partitions, partition_every: month, drop_partitions_below: date '2024-02-15'
            +5 -7 | 2 | mode: replace_partitions, partition_every: day, drop_partitions_below: date '2024-03-01'
            +4 -2 | 6 | mode: merge, partition_every: year, drop_partitions_below: "'2024-02-01'"
            +5 -5 | 4 | mode: replace, partition_every: month, drop_partitions_below: timestamp '2024-02-01 00:00:00'
            """)
    void aRehearsalCountsAsTheRunDoes(String counts, int left, String settings) {
        try (Workspace workspace = warehouse(settings)) {
            workspace.dw().sql("insert into incoming values (40, '2024-04-15'), (50, '2023-06-01')");
            String before = workspace.dw().rows(DEFINITIONS);

            assertThat(counts(workspace.command("run", "--dry-run", "--json"))).isEqualTo(counts);
            workspace.command("compare").exits(0);
            workspace.flow(FLOW.formatted(settings) + "  - {read: {connection: dw, table: sale}, needs: [load]}");
            assertThat(workspace.command("preview", "--json").exits(0).json()).hasSize(left);
            assertThat(workspace.dw().rows(DEFINITIONS)).isEqualTo(before);

            workspace.flow(FLOW.formatted(settings));
            assertThat(counts(workspace.command("run", "--json"))).isEqualTo(counts);
            assertThat(workspace.dw().rows("select count(*) from sale")).isEqualTo(left + "\n");
        }
    }

    @Test
    void aScriptShowsTheSwap() {
        try (Workspace workspace = warehouse("mode: replace_partitions")) {
            assertThat(workspace.command("compile", "--plan=full").exits(0).out())
                    .containsSubsequence(
                            "create table %s (like",
                            "insert into", "drop table", "rename to", "attach partition", "commit");
        }
    }

    private static String counts(Result result) {
        JsonNode write = result.exits(0).json().at("/writes/0");
        return "+" + write.get("inserted") + " -" + write.get("deleted");
    }
}
