package dev.steelyard.generic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.DriverDatabase;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The same loads through three drivers: one with loose types, one whose DDL commits, and a strict one. */
@Tag("generic")
@ParameterizedClass
@ValueSource(strings = {"sqlite", "h2", "postgresql"})
class GenericLoadsTest {
    private static final String ITEMS = "select id, name, cast(price * 100 as integer) from item order by 1";
    private static final String BEFORE = "1|nail|150\n2|bolt|250\n3|nut|NULL\n";

    private final Workspace workspace;
    private final DriverDatabase db;

    GenericLoadsTest(String product) {
        workspace = new Workspace(product.equals("postgresql") ? Layout.SAME : Layout.H2_SAME);
        db = switch (product) {
            case "sqlite" -> DriverDatabase.sqlite(workspace.path("lite.db"));
            case "h2" ->
                new DriverDatabase(
                        "jdbc:h2:" + workspace.path("own"), DriverDatabase.jarOf(org.h2.Driver.class), "sa", "pw-1234");
            default ->
                new DriverDatabase(
                        workspace.dw().url(),
                        DriverDatabase.jarOf(org.postgresql.Driver.class),
                        workspace.dw().user(),
                        "");
        };
        workspace.write("connections.yaml", db.connection("db"));
        db.sql("""
                create table item (id integer not null primary key, name varchar(10) not null, price decimal(8,2));
                insert into item values (1, 'nail', 1.5), (2, 'bolt', 2.5), (3, 'nut', null)""");
    }

    @AfterEach
    void noStagingTableIsLeft() throws SQLException {
        try (workspace;
                Connection connection = db.connect();
                ResultSet tables = connection.getMetaData().getTables(null, null, "%", null)) {
            while (tables.next()) {
                assertThat(tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT))
                        .doesNotMatch("steelyard_(?!state|run).*");
            }
        }
    }

    @Test
    void appendAndReplace() {
        load("[[4, screw, 0.25]]", "").exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo(BEFORE + "4|screw|25\n");
        load("[[5, pin, 1]]", ", mode: replace").exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo("5|pin|100\n");
    }

    @Test
    void mergeTouchesOnlyWhatDiffers() {
        String rows = "[[1, nail, 1.5], [2, BOLT, 2.5], [4, screw, 0.25]]";
        String counts = "\"inserted\":1,\"updated\":1,\"deleted\":1";
        assertThat(load(rows, ", mode: merge, delete_missing: true", "--dry-run", "--json")
                        .exits(0)
                        .json()
                        .toString())
                .contains(counts);
        assertThat(db.sql(ITEMS)).isEqualTo(BEFORE);
        assertThat(load(rows, ", mode: merge, delete_missing: true", "--json")
                        .exits(0)
                        .json()
                        .toString())
                .contains(counts);
        assertThat(db.sql(ITEMS)).isEqualTo("1|nail|150\n2|BOLT|250\n4|screw|25\n");
    }

    @Test
    void updateDeleteAndLatestBy() {
        load("[[3, a, 1], [3, b, 2], [9, c, 3]]", ", mode: update, latest_by: price")
                .exits(0);
        load("[[1, x, 0], [9, x, 0]]", ", mode: delete").exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo("2|bolt|250\n3|b|200\n");
    }

    @Test
    void aDiffIsAppliedWithinOneDatabase() {
        db.sql("""
                create table wanted (id integer, name varchar(10), price decimal(8,2));
                insert into wanted values (1, 'nail', 1.5), (3, 'nut', 9), (4, 'screw', null)""");
        run("""
                - {id: old, read: {connection: db, table: item}}
                - read: {connection: db, table: wanted}
                - diff: {with: old, keys: [id]}
                - write: {connection: db, table: item, mode: apply}
                """, "--plan", "full").exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo("1|nail|150\n3|nut|900\n4|screw|NULL\n");
    }

    @Test
    void aBadRowLeavesEverythingAsItWas() {
        Result run = run("""
                - values: {columns: {id: int, name: text}, rows: [[7, a], [8, null]]}
                - write: {connection: db, table: made, create: true}
                - write: {connection: db, table: item, mode: replace}
                """);
        assertThat(run.exits(1).err()).containsIgnoringCase("id = 8").containsIgnoringCase("name is NULL");
        assertThat(load("[[1, a, 1], [1, b, 1]]", ", mode: merge").exits(1).err())
                .contains("repeats the key");
        assertThat(db.sql(ITEMS)).isEqualTo(BEFORE);
        db.sql("create table made (proves_that_it_is_gone integer)");
    }

    @Test
    void rejectsGoToTheirOwnTableUpToTheLimit() {
        String steps = """
                - values: {columns: {id: int, name: text}, rows: [[1, taken], [7, fine], [8, null]]}
                - {id: load, write: {connection: db, table: item}, max_rejects: %s}
                - {from: load.rejects, write: {connection: db, table: bad, create: true}}
                """;
        assertThat(run(steps.formatted("50%")).exits(1).err()).contains("max_rejects");
        run(steps.formatted("2")).exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo(BEFORE + "7|fine|NULL\n");
        assertThat(db.sql("select id from bad order by 1")).isEqualTo("1\n8\n");
    }

    @Test
    void aReplaceKeepsTheRowsThatOthersReferTo() {
        db.sql("create table sale (item integer references item (id) on delete cascade); insert into sale values (2)");
        assertThat(load("[[1, nail, 1]]", ", mode: replace").exits(1).err()).containsIgnoringCase("sale");
        run("""
                - values: {columns: {id: int, name: text}, rows: [[2, rivet]]}
                - write: {connection: db, table: item, mode: replace}
                """).exits(0);
        assertThat(db.sql(ITEMS + "; select * from sale")).isEqualTo("2|rivet|NULL\n2\n");
    }

    @Test
    void aDimensionKeepsHistory() {
        db.sql("""
                create table dim (sk integer not null primary key, id integer, name varchar(10), since timestamp not null,
                  upto timestamp, live boolean)""");
        String steps = """
                - read: {connection: db, table: item}
                - dimension: {connection: db, table: dim, keys: [id], surrogate: sk, history: [name], unknown: 0, close_missing: true,
                              valid_from: since, valid_to: upto, current: live, open_end: 9999-12-31}
                - select: [id, sk]
                - write: {connection: db, table: fact, create: true, mode: replace}
                """;
        run(steps, "--now", "2024-01-01T00:00:00Z").exits(0);
        db.sql("update item set name = 'Nail' where id = 1; delete from item where id = 3");
        for (int again = 0; again < 2; again++) {
            run(steps, "--now", "2024-02-01T08:00:00Z").exits(0);
        }
        assertThat(db.sql("select sk, name, since, upto, case when live then 'y' end from dim order by 1"))
                .isEqualTo("""
                        0|NULL|1900-01-01 00:00:00|9999-12-31 00:00:00|y
                        1|nail|2024-01-01 00:00:00|2024-02-01 08:00:00|NULL
                        2|bolt|2024-01-01 00:00:00|9999-12-31 00:00:00|y
                        3|nut|2024-01-01 00:00:00|2024-02-01 08:00:00|NULL
                        4|Nail|2024-02-01 08:00:00|9999-12-31 00:00:00|y
                        """);
        assertThat(db.sql("select * from fact order by 1")).isEqualTo("1|4\n2|2\n");
    }

    @Test
    void aMarkCommitsWithTheRows() {
        String steps = """
                - read: {connection: db, table: item, incremental: id}
                - write: {connection: db, table: copy, create: true}
                """;
        run(steps).exits(0);
        db.sql("insert into item values (4, 'screw', 1)");
        run(steps.replace("create: true", "after_sql: select * from nowhere")).exits(1);
        run(steps).exits(0);
        run(steps).exits(0);
        assertThat(db.sql("select id from copy order by 1")).isEqualTo("1\n2\n3\n4\n");
        assertThat(workspace.command("state").exits(0).out()).containsPattern("\\d\\dT\\d\\d:\\d\\d:[\\d.]+Z");
    }

    @Test
    void whatADialectDoesNotVouchForIsRefusedBeforeAnythingChanges() {
        workspace.write("humble.properties", "extends = generic\ncan.judge-rows = false\n");
        workspace.write("connections.yaml", db.connection("db") + "  dialect: humble.properties\n");
        assertThat(load("[[1, a, 1]]", ", mode: merge").exits(2).err()).contains("UNSUPPORTED", "matched or checked");
        assertThat(load("[[1, a, 1]]", ", mode: replace, where: name = 'a'")
                        .exits(2)
                        .err())
                .contains("equals(text");
        load("[[4, a, 1]]", "").exits(0);
        assertThat(db.sql(ITEMS)).isEqualTo(BEFORE + "4|a|100\n");
    }

    private Result load(String rows, String settings, String... options) {
        return run("""
                - values: {columns: {id: int, name: text, price: "decimal(8,2)"}, rows: %s}
                - write: {connection: db, table: item%s}
                """.formatted(rows, settings), options);
    }

    private Result run(String steps, String... options) {
        return workspace.flow("steps:\n" + steps.indent(2)).command("run", options);
    }
}
