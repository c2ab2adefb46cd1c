package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.T;
import static dev.steelyard.connector.TestSites.failureOf;
import static dev.steelyard.connector.TestSites.pull;
import static dev.steelyard.connector.TestSites.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.Samples.Sample;
import dev.steelyard.connector.TestSites.Database;
import dev.steelyard.it.Layout;
import dev.steelyard.it.MariaDbServer;
import dev.steelyard.it.PostgresServer;
import dev.steelyard.it.Workspace;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.Progress;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB's connections and transport, by LOAD DATA and, where that is off, by INSERTs. */
@Tag("transport")
class MariaDbTest {
    private static final String NO_FILES = "?allowLocalInfile=false";
    private static final List<Field> NUMBER = List.of(new Field("n", DataType.INTEGER));

    @RegisterExtension
    final TestSites sites = new TestSites();

    private final MariaDbServer server = MariaDbServer.shared();
    private final String database = server.createDatabase();

    private Site open(String options) {
        return sites.open(server.url(database) + options, "root", null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", NO_FILES})
    void everyKindThatItCanStoreArrivesUnchanged(String options) {
        Site site = open(options);
        List<Sample> samples = Samples.ALL.stream()
                .filter(sample -> !String.valueOf(sample.expected()).matches("NaN|-Infinity|0000-.*"))
                .toList();
        List<Field> fields = IntStream.range(0, samples.size())
                .mapToObj(index -> new Field("c" + index, samples.get(index).type()))
                .toList();
        site.execute(fields.stream()
                .map(field -> field.name() + " " + site.dialect().stageType(field.type()))
                .collect(Collectors.joining(", ", "create table t (", ")")));
        Site postgres = sites.fresh(Database.POSTGRESQL);
        String query = samples.stream()
                .map(sample -> "cast(" + sample.sql().apply(Database.POSTGRESQL) + " as "
                        + postgres.dialect().typeName(sample.type()) + ")")
                .collect(Collectors.joining(", ", "select ", ""));

        pull(postgres, query, site, fields);
        site.execute("insert into t () values ()");

        List<List<Object>> rows = ObjectRows.fetch(site, "select * from t order by c0 desc", fields);
        assertThat(rows.get(0))
                .containsExactlyElementsOf(
                        samples.stream().map(Sample::expected).toList());
        assertThat(rows.get(1)).containsOnlyNulls();
        assertThat(values(
                        site,
                        "select sum(variable_value) from information_schema.session_status where variable_name = 'COM_LOAD'",
                        DataType.BIGINT))
                .containsExactly(options.isEmpty() ? 1L : 0L);
    }

    @Test
    void aServerThatTakesNoFilesGetsInserts() {
        server.sql("set global local_infile = 0");
        try {
            Site site = open("");
            site.execute("create table t (n int)");
            pull(sites.fresh(Database.H2), TransportTest.series(Database.H2, 100_000), site, NUMBER);
            assertThat(values(site, "select sum(n) from t", DataType.BIGINT)).containsExactly(5_000_050_000L);
        } finally {
            server.sql("set global local_infile = 1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            7, 'b'        | Duplicate entry '7'
            8, null       | code
            8, 'private'  | too long.*code
            8, '日本'     | code
            100, 'c'      | small
            """)
    void whatLoadDataOnlyWarnsOfFails(String row, String complaint) {
        for (String options : List.of("", NO_FILES)) {
            Site site = open(options);
            site.execute(
                    "create or replace table t (id int primary key, code varchar(3) charset latin1 not null, constraint small check (id < 100))");
            site.execute("insert into t values (7, 'a')");
            List<Field> fields = List.of(new Field("id", DataType.INTEGER), new Field("code", DataType.TEXT));

            SiteException failure = failureOf(() -> pull(sites.fresh(Database.H2), "select " + row, site, fields));

            assertThat(failure.getMessage()).containsPattern(complaint).doesNotContain("private");
            assertThat(failure.fault()).isEqualTo(Fault.LASTING);
        }
    }

    @ParameterizedTest
    @CsvSource({"DOUBLE, NaN", "DATE, infinity", "TIMESTAMP, -infinity", "DATE, 10000-01-01"})
    void aValueThatItCannotStoreNamesItsColumn(Kind kind, String value) {
        Site postgres = sites.fresh(Database.POSTGRESQL);
        String query = "select cast('" + value + "' as " + postgres.dialect().typeName(DataType.of(kind)) + ")";

        assertThat(failureOf(() -> pull(postgres, query, open(""), List.of(new Field("edge", DataType.of(kind))))))
                .hasMessageStartingWith("column \"edge\" holds");
    }

    @ParameterizedTest
    @CsvSource({
        "DATE, date, 0000-00-00",
        "DATE, date, 2024-00-01",
        "TIMESTAMP, datetime, 0000-00-00",
        "TIME, time, 25:00:00",
        "TIME, time, -01:00:00"
    })
    void aValueThatOnlyItHasNamesItsColumn(Kind kind, String type, String value) {
        Site site = open("");
        site.execute(
                "set statement sql_mode = '' for create table t select cast('" + value + "' as " + type + ") as v");

        assertThat(failureOf(() -> values(site, "select v from t", DataType.of(kind))))
                .hasMessageStartingWith("column \"v\" holds");
        assertThat(values(site, "select date '1582-10-10'", DataType.DATE)).containsExactly(LocalDate.of(1582, 10, 10));
    }

    /** The rows could never fit in memory, nor all be sent. */
    @Test
    void aResultStreamsAndCanBeAbandoned() {
        Site from = open("");
        Site to = sites.fresh(Database.H2);
        to.execute("create table \"t\" (\"n\" integer)");
        for (Site cancelled : List.of(from, to)) {
            Progress cancelling =
                    rows -> CompletableFuture.runAsync(cancelled::cancel).join();

            SiteException failure = failureOf(
                    () -> to.pull(from, "select 1 from seq_1_to_1000000000000", NUMBER, T, NUMBER, cancelling));

            assertThat(failure.site()).isEqualTo(cancelled.name());
            assertThat(values(from, "select 1", DataType.INTEGER)).containsExactly(1L);
        }
    }

    @Test
    void twoSpellingsOfOneDatabaseAreOneSite() {
        String identity = open("").identity();
        for (String start : List.of("jdbc:mysql://localhost", "mariadb://root@127.0.0.1", "mysql://root:@localhost")) {
            assertThat(sites.open(start + ":" + server.port() + "/" + database + "?connectTimeout=9000", "root", null)
                            .identity())
                    .isEqualTo(identity);
        }
        assertThat(sites.open(server.url(server.createDatabase()), "root", null).identity())
                .isNotEqualTo(identity);
    }

    @Test
    void aFailureToConnectSaysWhetherItWillPassAndKeepsTheSecret() throws IOException {
        String here = "mysql://root:s3cret@127.0.0.1:" + server.port();
        for (String url : List.of(
                here + "/" + database,
                here,
                here.replace("s3cret", "s3cret/x") + "/" + database,
                server.url("nowhere"))) {
            SiteException failure = failureOf(() -> sites.open(url, "root", null));
            assertThat(failure.fault()).as(url).isEqualTo(Fault.REFUSED);
            assertThat(failure.getMessage()).doesNotContain("s3cret");
        }
        String down = "mariadb://root:s3cret@127.0.0.1:" + PostgresServer.freePort() + "/x";
        assertThat(failureOf(() -> sites.open(down, null, null)).fault()).isEqualTo(Fault.PASSING);

        Site killed = open("");
        server.sql("kill "
                + values(killed, "select connection_id()", DataType.BIGINT).get(0));
        assertThat(failureOf(() -> killed.execute("do 0")).fault()).isEqualTo(Fault.PASSING);
    }

    @Test
    void aSourceNeedsOnlySelectAndOnlyATrueOrFalseIsABoolean() {
        try (Workspace workspace = new Workspace(Layout.MARIADB_TO_POSTGRESQL)) {
            workspace.src().sql("""
                    create table t(id int primary key, ok boolean, j json); insert into t values (1, 1, '[]'), (2, 5, null);
                    create or replace user reader@'127.0.0.1' identified by 'p@ss/+'; grant select on t to reader@'127.0.0.1'
                    """);
            workspace.write(
                    "connections.yaml",
                    "src: {url: '%s'}\ndw: {url: '%s', user: postgres}"
                            .formatted(
                                    workspace.src().url().replace("jdbc:mariadb://", "mysql://reader:p%40ss%2F+@"),
                                    workspace.dw().url()));
            String flow =
                    "steps: [read: {connection: src, table: t}, filter: id = %d, write: {connection: dw, table: t, create: true}]";

            workspace.flow(flow.formatted(1)).command("run", "--plan=source").exits(0);
            assertThat(workspace
                            .flow(flow.formatted(2))
                            .command("run", "--plan=source")
                            .exits(1)
                            .err())
                    .contains("TINYINT(1)", "holds 5");

            assertThat(workspace.dw().rows("select *, pg_typeof(j) from t")).isEqualTo("1|t|[]|jsonb\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"source, 0, 2", "full, 75, 0"})
    void rowsThatChangeDuringARunAreNotSeen(String plan, int status, String rows) {
        try (Workspace workspace = new Workspace(plan.equals("full") ? Layout.MARIADB_SAME : Layout.MARIADB_SPLIT)) {
            workspace
                    .src()
                    .sql(
                            "create table a(n int); create table b(n int); insert into a values (1); insert into b values (1)");
            workspace.dw().sql("create table t(n int)");
            workspace.flow("""
                    steps:
                    - read: {connection: src, table: a}
                    - write: {connection: dw, table: t, after_sql: "do get_lock(database(), 60)"}
                    - read: {connection: src, table: b}
                    - write: {connection: dw, table: t}
                    """);
            workspace.dw().sql("do get_lock(database(), 0)");
            var run = CompletableFuture.supplyAsync(() -> workspace.command("run", "--plan", plan));
            while (!run.isDone()
                    && workspace
                            .dw()
                            .rows("select 1 from information_schema.processlist where state = 'User lock'")
                            .isEmpty()) {
                Thread.onSpinWait();
            }
            // A run that had copied these rows already would hold their locks.
            boolean changed = !workspace
                    .src()
                    .rows("select 1 from b for update skip locked")
                    .isEmpty();
            workspace.src().sql(changed ? "update b set n = 100" : "do 0");
            workspace.dw().sql("do release_lock(database())");

            run.join().exits(changed ? status : 0);
            assertThat(workspace.dw().rows("select coalesce(sum(n), 0) from t").strip())
                    .isEqualTo(changed ? rows : "2");
        }
    }

    @Test
    void aRehearsalWaitsForNoWriter() throws SQLException {
        try (Workspace workspace = new Workspace(Layout.MARIADB_SAME);
                Connection writer = workspace.dw().connect();
                Statement statement = writer.createStatement()) {
            workspace
                    .dw()
                    .sql(
                            "create table s(n int); insert into s values (1); create table t(n int primary key); insert into t values (2)");
            writer.setAutoCommit(false);
            statement.execute("delete from s");
            statement.execute("delete from t");
            workspace.flow(
                    "steps: [read: {connection: src, table: s}, write: {connection: dw, table: t, mode: merge}]");

            assertThat(workspace
                            .command("run", "--dry-run", "--json")
                            .exits(0)
                            .json()
                            .at("/writes/0/inserted")
                            .asInt())
                    .isEqualTo(1);
            writer.rollback();
        }
    }
}
