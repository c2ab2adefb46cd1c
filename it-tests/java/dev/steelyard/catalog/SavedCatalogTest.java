package dev.steelyard.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.dialect.Cost;
import dev.steelyard.it.DriverDatabase;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cases cannot say of saved catalogs: edited flows, secrets, drivers and files. */
@Tag("catalog")
class SavedCatalogTest {
    private static final String FLOW = """
            params:
              since: {type: date, default: 2024-01-01}
              least: {type: integer, connection: src, query: select min(id) from customer}
            steps:
              - {id: customers, read: {connection: src, table: customer}}
              - read: {connection: src, query: "select * from orders where day >= :since"}
              - filter: customer_id >= :least
              - lookup: {with: customers, on: customer_id = customers.id, fetch: [email]}
              - select: [id, email]
              - write: {connection: dw, table: mail}
            """;

    private final Workspace workspace = new Workspace(Layout.SAME);
    private final String file = workspace.path("catalog.json").toString();

    @BeforeEach
    void tables() {
        workspace.dw().sql("""
                create table customer (id int primary key, email text, region text);
                insert into customer select n, 'user' || n || '@example.org', 'north' from generate_series(1, 50) n;
                create table orders (id int, customer_id int, day date);
                create table mail (id int primary key, email text check (email <> ''), region text);
                create table unused (id int);
                create schema other;
                create table other.far (id int);
                analyze
                """);
        workspace.flow(FLOW);
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            email]                 | email, region]
            table: mail            | table: mail, mode: merge, constraints: suspend
            table: mail            | table: customer, mode: update
            table: mail            | table: fresh, create: true
            customer_id >= :least  | customer_id between 3 and 9
            2024-01-01             | 2025-06-30
            """)
    void anEditedFlowOverTheSameTablesCompilesAsItDoesOnline(String from, String to) throws IOException {
        save();
        workspace.flow(FLOW.replace(from, to));
        String online = workspace.command("compile", "--plan=full").exits(0).out();

        assertThat(offline("compile", "--plan=full").exits(0).out()).isEqualTo(online);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table: customer  | table: unused     | NOT_IN_CATALOG: step "customers" needs the table "public.unused" in src
            table: customer  | table: other.far  | NOT_IN_CATALOG: step "customers" needs the schema "other" in src
            table: customer  | table: custome    | did you mean "customer"?
            day >= :since    | day > :since      | NOT_IN_CATALOG: step "read_2" needs the columns of this query
            connection: dw   | connection: sales | NOT_IN_CATALOG: step "write_6" names "sales", which is not a connection
            fetch: [email]   | fetch: [emial]    | UNKNOWN_COLUMN
            """)
    void whatTheCatalogLacksIsNamed(String from, String to, String words) throws IOException {
        save();
        workspace.flow(FLOW.replace(from, to));

        assertThat(offline("validate").exits(2).err()).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "compare", "preview", "state", "catalog"})
    void aCommandThatNeedsDataRefusesIt(String command) throws IOException {
        save();

        assertThat(workspace.command(command, "--catalog", file).exits(2).err())
                .contains(command + " needs the databases themselves");
        assertThat(workspace.dw().rows("select count(*) from mail")).isEqualTo("0\n");
    }

    @Test
    void savingTwiceGivesTheSameTextWhateverTheParameters() throws IOException {
        workspace.flow(FLOW.replace(":since", ":since and :run_id <> ''"));

        assertThat(save())
                .isEqualTo(save())
                .isEqualTo(workspace.command("catalog").out());
    }

    @Test
    void samplesCanBeLeftOut() throws IOException {
        assertThat(save()).contains("user7@example.org", "north");

        assertThat(save("--no-samples")).doesNotContain("@example.org", "north").contains("\"distinct\": 50");
        offline("explain").exits(0);
    }

    @Test
    void secretsStayOutAndOnlyAScriptNeedsThoseOfInitSql() throws IOException {
        String connection = """
                {url: '%s', user: %s, password: '${PASSWORD}', staging_schema: other, init_sql: "set my.key = '${KEY}'"}
                """.formatted(workspace.dw().url(), workspace.dw().user());
        workspace.flow("connections:\n  src: " + connection + "  dw: " + connection + FLOW);
        workspace.environment().put("PASSWORD", "hunter2");
        workspace.environment().put("KEY", "sesame");

        assertThat(save()).doesNotContain("hunter2", "sesame", "jdbc:");
        String online = workspace.command("compile", "--plan=full").exits(0).out();
        workspace.environment().remove("PASSWORD");
        assertThat(offline("compile", "--plan=full").exits(0).out())
                .isEqualTo(online)
                .contains("sesame");
        workspace.environment().remove("KEY");
        offline("explain").exits(0);
        assertThat(offline("compile", "--plan=full").exits(2).err()).contains("MISSING_VARIABLE", "KEY");
    }

    @Test
    void aDriverItsDialectFileAndFilesAreNotNeededToPlan() throws IOException {
        DriverDatabase lite = DriverDatabase.sqlite(workspace.path("lite.db"));
        lite.sql("create table city (id integer primary key, name text)");
        workspace.write("mine.properties", "extends = generic\ntitle = Mine\n");
        workspace.write("connections.yaml", lite.connection("lite") + "  dialect: mine.properties\n");
        workspace.write("in/a.csv", "id,name\n1,Oslo\n");
        String flow = """
                steps:
                  - {id: known, read: {connection: lite, table: city}}
                  - read: {file: in/*.csv}
                  - join: {with: known, using: [id], type: anti}
                  - write: {file: out.csv}
                """;
        workspace.flow(flow);
        save();
        workspace.flow(flow.replace("file: out.csv", "connection: lite, table: city, mode: merge"));
        List<String> plans = List.of("--plan=balanced", "--plan=full", "--plan=engine");
        List<String> online = plans.stream()
                .map(plan -> workspace.command("compile", plan).exits(0).out())
                .toList();
        Files.delete(workspace.path("in/a.csv"));
        Files.delete(workspace.path("lite.db"));

        for (String plan : plans) {
            assertThat(offline("compile", plan).exits(0).out()).isEqualTo(online.get(plans.indexOf(plan)));
        }
    }

    /** The catalog asks of a source all that a load would, which must need no more rights than reading it does. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SPLIT         | catalog_guest             | password 'p'
            H2_SPLIT      | catalog_guest             | password 'p'
            MARIADB_SPLIT | catalog_guest@'127.0.0.1' | identified by 'p'
            """)
    void selectOnATableAndAViewIsEnough(Layout layout, String user, String password) {
        try (Workspace shop = new Workspace(layout)) {
            shop.src().sql("""
                    create table parent (id int primary key);
                    create table t (id int primary key, n int check (n > 0), foreign key (n) references parent (id));
                    create view v as select id, n from t;
                    create user USER PASSWORD; grant select on t to USER; grant select on v to USER
                    """.replace("USER", user).replace("PASSWORD", password));
            shop.write("connections.yaml", "src: {url: '" + shop.src().url() + "', user: catalog_guest, password: p}");
            shop.flow("""
                    steps:
                      - {id: a, read: {connection: src, table: t}}
                      - {id: b, read: {connection: src, table: v}}
                      - union: [a, b]
                    """);

            shop.command("catalog", "-o", file).exits(0);

            assertThat(shop.command("explain", "--catalog", file).exits(0).out())
                    .isEqualTo(shop.command("explain").exits(0).out());
        }
    }

    @Test
    void measuredCostsTravelWithTheCatalog() throws IOException {
        String unmeasured =
                workspace.command("explain", "--plan=engine").exits(0).out();
        String saved = save();
        workspace.write(
                "catalog.json",
                saved.replaceFirst("\\{", "{\"costs\": {\"src\": {\"" + Cost.EXPORT_NS_PER_VALUE.key() + "\": 9e9}},"));

        assertThat(offline("explain", "--plan=engine").exits(0).out()).isNotEqualTo(unmeasured);
    }

    private String save(String... options) throws IOException {
        workspace
                .command(
                        "catalog",
                        Stream.concat(Stream.of("-o", file), Stream.of(options)).toArray(String[]::new))
                .exits(0);
        return Files.readString(workspace.path("catalog.json"));
    }

    private Result offline(String command, String... options) throws IOException {
        Files.deleteIfExists(workspace.path("connections.yaml"));
        return workspace.command(
                command,
                Stream.concat(Stream.of("--catalog", file), Stream.of(options)).toArray(String[]::new));
    }
}
