package dev.steelyard.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Product;
import dev.steelyard.it.Workspace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is lifted, what stays in force and why, and that every definition comes back as it was. */
@Tag("load")
class SuspensionTest {
    private static final String DEFINITIONS = Snapshots.definitions(Product.POSTGRESQL);
    private static final String FLOW = """
            steps:
              - read: {connection: src, table: incoming}
              - write: {connection: dw, table: sale, constraints: %s}
            """;

    private static Workspace warehouse(Layout layout, String constraints, String tables) {
        Workspace workspace = new Workspace(layout).flow(FLOW.formatted(constraints));
        workspace.src().sql("create table incoming (id int, store int); insert into incoming values (1, 1), (200, 1)");
        workspace.dw().sql("create table store (id int primary key); insert into store values (1);" + tables);
        return workspace;
    }

    private static List<String> notes(Workspace workspace) {
        JsonNode json = workspace.command("explain", "--json").exits(0).json();
        return json.at("/writes/0/notes").valueStream().map(JsonNode::asText).toList();
    }

    private static void loadsAndKeepsDefinitions(Workspace workspace) {
        String before = workspace.dw().rows(DEFINITIONS);
        workspace.command("run").exits(0);
        assertThat(workspace.dw().rows(DEFINITIONS)).isEqualTo(before);
        assertThat(workspace.dw().rows("select count(*) from sale where id in (1, 200)"))
                .isEqualTo("2\n");
    }

    @Test
    void optionsCommentsAndMarksComeBack() {
        try (Workspace workspace = warehouse(Layout.SAME, "suspend", """
                create table sale (id int, store int not null, "Odd USING 'name" text,
                  constraint "Key $$" primary key (id) include (store) with (fillfactor = 70),
                  constraint once unique nulls not distinct (store, id) with (fillfactor = 60) deferrable initially deferred,
                  constraint known foreign key (store) references store on delete cascade deferrable initially deferred,
                  constraint positive check (id > 0) no inherit);
                create index "by USING ?" on sale (lower("Odd USING 'name") text_pattern_ops desc, store)
                  with (deduplicate_items = off) where id > 5;
                create unique index identity on sale (id, store);
                alter index "by USING ?" alter column 1 set statistics 500;
                alter table sale cluster on "Key $$", replica identity using index identity;
                comment on index "Key $$" is 'the index';
                comment on constraint "Key $$" on sale is 'the key''s \\ own';
                comment on constraint known on sale is 'the store';
                """)) {
            workspace.dw().sql("set allow_in_place_tablespaces = on");
            workspace.dw().sql("create tablespace suspension location ''");
            workspace.dw().sql("alter index once set tablespace suspension");
            String files = "select indexrelid from pg_index where indrelid = 'sale'::regclass";
            List<String> old = workspace.dw().rows(files).lines().toList();

            assertThat(notes(workspace))
                    .containsExactly("constraints: lifts Key $$, by USING ?, identity, once, positive, known,"
                            + " because the flow says so");
            assertThat(workspace.command("compile").exits(0).out())
                    .containsSubsequence(
                            "'known'", "drop constraint", "insert into public.sale", "restore and validate");
            loadsAndKeepsDefinitions(workspace);

            assertThat(workspace.dw().rows(files).lines()).hasSize(4).doesNotContainAnyElementsOf(old);
        }
    }

    @Test
    void aPartitionedIndexComesBackValidWithTheNamesOfItsParts() {
        try (Workspace workspace = warehouse(Layout.SPLIT, "suspend", """
                create table sale (id int primary key, store int references store check (store > 0)) partition by range (id);
                create table low partition of sale for values from (0) to (100);
                create table high partition of sale for values from (100) to (999) partition by range (id);
                create table higher partition of high for values from (100) to (999);
                create index by_store on sale (store);
                alter index low_store_idx rename to my_own;
                alter index my_own set (fillfactor = 50);
                alter table higher rename constraint higher_pkey to my_key;
                comment on index my_own is 'mine';
                """)) {
            assertThat(notes(workspace))
                    .singleElement()
                    .asString()
                    .contains("lifts by_store, sale_pkey, sale_store_check, sale_store_fkey");
            loadsAndKeepsDefinitions(workspace);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create table refund (id int references sale)                         | sale_pkey stays, because constraint refund_id_fkey
            create view totals as select id, store from sale group by id         | sale_pkey stays, because rule _RETURN on view totals
            alter table sale add constraint late check (id > 0) not valid        | late stays, because it is NOT VALID
            alter table sale add constraint boss foreign key (store) references sale | boss stays, because it refers to its own table
            alter table sale add constraint apart exclude (id with =)            | apart stays
            create table base (id int constraint plus check (id > 0)); alter table sale add constraint plus check (id > 0); alter table sale inherit base | plus stays, because it is inherited
            alter table sale add constraint plus check (id > 0); create table heir () inherits (sale) | plus stays, because other tables inherit it
            alter table sale add constraint known foreign key (store) references store; alter table sale disable trigger all | known stays, because it is switched off
            create publication changes for table sale                            | sale_pkey stays, because replication
            """)
    void whatCouldNotComeBackStaysInForce(String setting, String note) {
        try (Workspace workspace =
                warehouse(Layout.SAME, "suspend", "create table sale (id int primary key, store int);" + setting)) {
            try {
                assertThat(notes(workspace)).anyMatch(given -> given.contains(note));
                loadsAndKeepsDefinitions(workspace);
            } finally {
                workspace.dw().sql("drop publication if exists changes");
            }
        }
    }

    @Test
    void aUserWhoDoesNotOwnTheTableLoadsWithAllInForce() {
        try (Workspace workspace = warehouse(Layout.SAME, "suspend", """
                create table sale (id int primary key, store int);
                create user suspension_guest password 'p'; grant all on sale, incoming to suspension_guest;
                """)) {
            workspace.write("connections.yaml", """
                    src: {url: '%s', user: suspension_guest, password: p}
                    dw: {url: '%1$s', user: suspension_guest, password: p}
                    """.formatted(workspace.dw().url()));

            assertThat(notes(workspace))
                    .containsExactly("constraints: sale_pkey stays, because the user does not own sale");
            loadsAndKeepsDefinitions(workspace);
        }
    }

    @Test
    void aDeferredKeyStillWaitsForALaterWrite() {
        try (Workspace workspace = warehouse(Layout.SAME, "suspend", """
                create table sale (id int primary key, store int references store deferrable initially deferred);
                delete from store;
                """)) {
            workspace.flow(FLOW.formatted("suspend") + """
                      - filter: id = 1
                      - select: [id]
                      - write: {connection: dw, table: store}
                    """);

            assertThat(notes(workspace)).singleElement().asString().contains("kept, because deferred checks");
            loadsAndKeepsDefinitions(workspace);
        }
    }

    @Test
    void theRunsOwnReaderDoesNotBlockIt() {
        try (Workspace workspace = warehouse(
                Layout.SAME, "suspend", "create table sale (id int primary key, store int references store)")) {
            workspace.write("connections.yaml", """
                    src: {url: '%s', user: postgres}
                    dw: {url: '%1$s', user: postgres, init_sql: "set lock_timeout = '5s'"}
                    """.formatted(workspace.dw().url()));
            workspace.flow("""
                    steps:
                      - read: {connection: src, table: store}
                      - derive: {store: id}
                      - write: {connection: dw, table: sale, constraints: suspend}
                    """);

            assertThat(workspace.command("run", "--json").exits(0).rowsMoved()).isEqualTo(1);
            assertThat(workspace.dw().rows("table sale")).isEqualTo("1|1\n");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            99999  | 0      | kept, because a load of fewer than 100,000 rows
            100000 | 0      | lifts sale_pkey, because about 100,000 rows arrive in a table of about 0
            100000 | 190000 | lifts sale_pkey, because about 100,000 rows arrive in a table of about 190,000
            100000 | 200001 | kept, because only about 100,000 rows arrive in a table of about 200,001
            """)
    void autoWeighsTheLoadAgainstTheTable(int incoming, int present, String note) {
        try (Workspace workspace =
                warehouse(Layout.SAME, "auto", "create table sale (id int primary key, store int)")) {
            String estimate = "update pg_class set relpages = 1, reltuples = %d where relname = '%s';";
            // The count is scaled to the table's size, so it needs a page.
            workspace
                    .dw()
                    .sql("insert into sale values (0, 0);" + estimate.formatted(incoming, "incoming")
                            + estimate.formatted(present, "sale"));

            assertThat(workspace.command("explain").exits(0).out()).contains("write_2: constraints: " + note);
        }
    }

    @Test
    void h2KeepsTheIndexByWhichAMergeFindsItsRows() {
        try (Workspace workspace = warehouse(Layout.H2_SAME, "suspend, mode: merge, keys: [id], bulk: always", """
                create table sale (id int, store int);
                create index by_id on sale (id); create index by_store on sale (store);
                """)) {
            assertThat(notes(workspace))
                    .containsExactly(
                            "constraints: BY_ID stays, because the write finds its rows by it",
                            "constraints: lifts BY_STORE, because the flow says so",
                            "bulk: always gives way, because the rows are already in src");
        }
    }
}
