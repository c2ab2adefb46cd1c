package dev.steelyard.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Splitter;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.duckdb.Engine;
import dev.steelyard.connector.h2.H2Connector;
import dev.steelyard.connector.mariadb.MariaDbConnector;
import dev.steelyard.connector.postgresql.PostgresConnector;
import dev.steelyard.dialect.Dialects;
import dev.steelyard.it.PostgresServer;
import dev.steelyard.site.Address;
import dev.steelyard.site.Connector;
import dev.steelyard.site.Moved;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.Progress;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens sites for one test, and closes them after it. */
final class TestSites implements AfterEachCallback {
    static final TableName T = new TableName(null, "t");

    private static final Dialects DIALECTS = Dialects.builtIn();

    private final List<Site> opened = new ArrayList<>();

    enum Database {
        POSTGRESQL,
        H2,
        ENGINE
    }

    /** A new, empty database. */
    Site fresh(Database database) {

        return switch (database) {
            case POSTGRESQL ->
                open(PostgresServer.shared().url(PostgresServer.shared().createDatabase()), "postgres", null);
            case H2 -> open("jdbc:h2:mem:" + UUID.randomUUID(), null, null);
            case ENGINE -> kept(Engine.open(DIALECTS.get("duckdb")));
        };
    }

    Site open(String url, String user, String password, String... initStatements) {
        return open(new Address(
                "db" + opened.size(), url, user, password, Map.of(), Path.of("."), List.of(initStatements), false));
    }

    Site open(Address address) {
        Connector connector = Stream.of(new PostgresConnector(), new H2Connector(), new MariaDbConnector())
                .filter(candidate -> candidate.accepts(address.url()))
                .findFirst()
                .orElseThrow();
        return kept(connector.open(address, DIALECTS.get(connector.dialectName())));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    void close() {
        opened.forEach(Site::close);
        opened.clear();
    }

    static void run(Site site, String script) {
        Splitter.on(';').trimResults().omitEmptyStrings().split(script).forEach(site::execute);
    }

    /** The values of a query of one column. */
    static List<Object> values(Site site, String query, DataType type) {
        return ObjectRows.fetch(site, query, List.of(new Field("v", type))).stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** Makes the table {@link #T}, with the site's own types for the fields. */
    static void createTable(Site site, List<Field> fields) {
        site.execute(fields.stream()
                .map(field -> '"' + field.name() + "\" " + site.dialect().typeName(field.type()))
                .collect(Collectors.joining(", ", "create table \"t\" (", ")")));
    }

    static Moved pull(Site from, String query, Site to, List<Field> fields) {
        return to.pull(from, query, fields, T, fields, Progress.NONE);
    }

    static SiteException failureOf(ThrowingCallable work) {
        SiteException failure = catchThrowableOfType(SiteException.class, work);
        assertThat(failure).as("the failure").isNotNull();
        assertThat(failure.getMessage().lines()).hasSizeBetween(1, 2);
        return failure;
    }

    private Site kept(Site site) {
        opened.add(site);
        return site;
    }
}
