package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.T;
import static dev.steelyard.connector.TestSites.failureOf;
import static dev.steelyard.connector.TestSites.pull;
import static dev.steelyard.connector.TestSites.run;
import static dev.steelyard.connector.TestSites.values;
import static dev.steelyard.connector.TransportTest.series;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.connector.TestSites.Database;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.Progress;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a transfer ends, it blames the right site and leaves both able to clean up. */
@Tag("transport")
class FailedTransferTest {
    private static final List<Field> FIELDS = List.of(new Field("n", DataType.INTEGER));
    private static final String PAIRS = "dev.steelyard.connector.TransportTest#pairs";

    @RegisterExtension
    final TestSites sites = new TestSites();

    private Site from;
    private Site to;

    @ParameterizedTest
    @MethodSource(PAIRS)
    void theSourceFails(Database fromDatabase, Database toDatabase) {
        open(fromDatabase, toDatabase);
        String query = "select cast(case when n = 30000 then 'x' || n else '' || n end as integer) from ("
                + series(fromDatabase, 40_000) + ") as s";
        SiteException failure = failureOf(() -> pull(from, query, to, FIELDS));
        assertThat(failure).hasMessageContaining("x30000");
        assertBlames(from, failure);
    }

    @ParameterizedTest
    @MethodSource(PAIRS)
    void theTargetFails(Database fromDatabase, Database toDatabase) {
        open(fromDatabase, toDatabase);
        to.execute("insert into \"t\" values (7)");
        SiteException failure = failureOf(() -> pull(from, series(fromDatabase, 200_000), to, FIELDS));
        assertThat(failure.getMessage()).containsPattern("\\(n\\)=\\(7\\) already exists|n: 7");
        assertBlames(to, failure);
    }

    @ParameterizedTest
    @MethodSource(PAIRS)
    void eitherSideIsCancelled(Database fromDatabase, Database toDatabase) {
        open(fromDatabase, toDatabase);
        for (Site cancelled : List.of(from, to)) {
            Progress cancelling =
                    rows -> CompletableFuture.runAsync(cancelled::cancel).join();
            assertBlames(
                    cancelled,
                    failureOf(() -> to.pull(from, series(fromDatabase, 200_000), FIELDS, T, FIELDS, cancelling)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLongStatementIsCancelled(Database database) throws InterruptedException {
        Site site = sites.fresh(database);
        String numbers = series(database, 1_000_000);
        String endless =
                "select count(*) from (" + numbers + ") as a, (" + numbers + ") as b where mod(a.n + b.n, 7) = 8";
        for (Runnable work :
                List.<Runnable>of(() -> site.execute(endless), () -> values(site, endless, DataType.BIGINT))) {
            CompletableFuture<SiteException> failure = CompletableFuture.supplyAsync(() -> failureOf(work::run));
            while (!failure.isDone()) {
                Thread.sleep(50); // Nothing tells when the statement has started, so this keeps asking.
                site.cancel();
            }
            assertThat(failure.join().getMessage()).containsPattern("cancel|Interrupt");
            assertThat(values(site, "select 1", DataType.INTEGER)).containsExactly(1L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2_900_000})
    void theEngineGivesItsReasonEarlyOrLateInAResult(int failingRow) {
        Site engine = sites.fresh(Database.ENGINE);
        String query =
                "select case when n = " + failingRow + " then error('no good') else n end from range(3000000) as s(n)";
        List<Field> fields = List.of(new Field("n", DataType.BIGINT));
        assertThat(failureOf(() -> engine.read(query, fields, new ObjectRows(fields, row -> {}), Progress.NONE)))
                .hasMessage("no good");
        assertThat(failureOf(() -> engine.execute(query))).hasMessage("no good");
    }

    @ParameterizedTest
    @EnumSource
    void messagesHoldNeitherTheRowNorTheStatement(Database database) {
        Site source = sites.fresh(Database.ENGINE);
        Site site = sites.fresh(database);
        site.execute(
                "create table \"t\" (\"id\" integer primary key, \"code\" varchar(3) not null unique, \"note\" varchar, constraint small check (\"id\" < 100))");
        site.execute("insert into \"t\" values (7, 'a', 'private')");
        List<Field> fields = List.of(
                new Field("id", DataType.INTEGER), new Field("code", DataType.TEXT), new Field("note", DataType.TEXT));
        Map<String, String> expected = new HashMap<>(
                Map.of("7, 'b'", "id.*7", "8, 'a'", "code.*a", "8, null", "code", "100, 'c'", "(?i)small|check"));
        if (database != Database.ENGINE) {
            expected.put("8, 'private'", "too long.*code");
        }
        expected.forEach((row, pattern) -> {
            SiteException ofLoad = failureOf(() -> pull(source, "select " + row + ", 'private'", site, fields));
            assertThat(ofLoad.getMessage()).containsPattern(pattern);
            for (SiteException failure : List.of(
                    ofLoad, failureOf(() -> site.execute("insert into \"t\" values (" + row + ", 'private')")))) {
                assertThat(failure.getMessage()).doesNotContain("private", "insert into");
                assertThat(failure.fault()).isEqualTo(Fault.LASTING);
            }
        });
        assertThat(failureOf(() -> site.execute("select 'private' from from t")).getMessage())
                .containsPattern("[Ss]yntax")
                .doesNotContain("private");
    }

    private void open(Database fromDatabase, Database toDatabase) {
        from = sites.fresh(fromDatabase);
        to = sites.fresh(toDatabase);
        to.execute("create table \"t\" (\"n\" integer primary key)");
    }

    private void assertBlames(Site blamed, SiteException failure) {
        assertThat(failure.site()).isEqualTo(blamed.name());
        for (Site site : List.of(from, to)) {
            run(site, "begin; rollback");
            assertThat(values(site, "select 1", DataType.INTEGER)).containsExactly(1L);
        }
        to.execute("delete from \"t\"");
    }
}
