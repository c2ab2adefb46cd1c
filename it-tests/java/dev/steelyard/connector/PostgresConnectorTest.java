package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.T;
import static dev.steelyard.connector.TestSites.failureOf;
import static dev.steelyard.connector.TestSites.run;
import static dev.steelyard.connector.TestSites.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.it.PostgresServer;
import dev.steelyard.site.Progress;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("transport")
class PostgresConnectorTest {
    @RegisterExtension
    final TestSites sites = new TestSites();

    private final PostgresServer server = PostgresServer.shared();
    private final String database = server.createDatabase();
    private final String url = server.url(database);

    @Test
    void everySpellingOfOneDatabaseIsOneSite() {
        server.sql(database, "create role \"a@b\" login password 'p@:/+ %'");
        String identity = sites.open(url, "a@b", "p@:/+ %").identity();
        String place = "localhost:" + server.port() + "/" + database;

        assertThat(List.of(
                        "postgresql://a%40b:p%40%3A%2F+%20%25@" + place,
                        "postgres://a%40b:p@%3A%2F+%20%25@" + place + "?application_name=other",
                        "jdbc:postgresql://" + place + "?user=a%40b&password=p%40%3A%2F%2B+%25"))
                .allSatisfy(spelling ->
                        assertThat(sites.open(spelling, null, null).identity()).isEqualTo(identity));
        assertThat(List.of(
                        sites.open(url, "postgres", null),
                        sites.open(server.url("postgres"), "a@b", "p@:/+ %"),
                        sites.open(url + "?options=-c%20work_mem=1MB", "a@b", "p@:/+ %"),
                        sites.open(url, "a@b", "p@:/+ %", "set work_mem = '1MB'")))
                .extracting(Site::identity)
                .doesNotContain(identity);
    }

    @Test
    void initStatementsRunButCannotUndoThePins() {
        Site site = sites.open(
                url,
                "postgres",
                null,
                "set time zone 'Asia/Tokyo'",
                "set work_mem = '7MB'",
                "select '{}'::jsonb ? 'a'");
        assertThat(values(
                        site,
                        "select current_setting(name) from unnest('{timezone,work_mem,application_name}'::text[]) name",
                        DataType.TEXT))
                .containsExactly("UTC", "7MB", "steelyard");
    }

    @Test
    void aWrongAddressIsRefusedWithoutItsPassword() {
        server.sql(database, "create role guest login password 'right'");
        String host = "@127.0.0.1:" + server.port();
        assertThat(List.of(
                        "postgresql://guest:hunter2" + host + "/" + database,
                        "postgresql://guest" + host + "/" + database,
                        "postgresql://nobody:hunter2" + host + "/" + database,
                        "postgresql://postgres:hunter2" + host + "/absent",
                        "postgresql://guest:hunter2%" + host + "/" + database,
                        "jdbc:postgresql://127.0.0.1:port/db?password=hunter2"))
                .allSatisfy(wrong -> {
                    SiteException failure = failureOf(() -> sites.open(wrong, null, null));
                    assertThat(failure.fault()).isEqualTo(Fault.REFUSED);
                    assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("hunter2");
                });
    }

    @Test
    void aServerThatIsDownIsPassing() throws IOException {
        String nowhere = "postgresql://postgres@127.0.0.1:" + PostgresServer.freePort() + "/db";
        assertThat(failureOf(() -> sites.open(nowhere, null, null)).fault()).isEqualTo(Fault.PASSING);
    }

    @Test
    void locksAndSerializationFailuresArePassing() {
        server.sql(database, "create table t as select 1 as n");
        Site site = sites.open(url, "postgres", null, "set lock_timeout = 1");
        Site other = sites.open(url, "postgres", null);
        run(site, "begin isolation level repeatable read; select * from t");
        other.execute("update t set n = 2");
        assertThat(failureOf(() -> site.execute("update t set n = 3")).fault()).isEqualTo(Fault.PASSING);
        site.execute("rollback");

        run(other, "begin; lock table t");
        assertThat(failureOf(() -> values(site, "select n from t", DataType.INTEGER))
                        .fault())
                .isEqualTo(Fault.PASSING);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectionLostInATransferIsPassing(boolean sourceIsLost) {
        server.sql(database, "create table t (n integer)");
        Site from = sites.open(url, "postgres", null);
        Site to = sites.open(url, "postgres", null);
        Site lost = sourceIsLost ? from : to;
        Object backend =
                values(lost, "select pg_backend_pid()", DataType.INTEGER).get(0);
        List<Field> fields = List.of(new Field("n", DataType.INTEGER));
        Progress ending = rows -> {
            if (rows == 4096) {
                server.sql(database, "select pg_terminate_backend(" + backend + ")");
            }
        };

        SiteException failure =
                failureOf(() -> to.pull(from, "select generate_series(1, 50000000)", fields, T, fields, ending));

        assertThat(failure.site()).isEqualTo(lost.name());
        assertThat(failure.fault()).isEqualTo(Fault.PASSING);
        assertThat(failureOf(() -> lost.execute("rollback")).fault()).isEqualTo(Fault.PASSING);
        assertThat(values(sourceIsLost ? to : from, "select count(*) from t", DataType.BIGINT))
                .containsExactly(0L);
    }
}
