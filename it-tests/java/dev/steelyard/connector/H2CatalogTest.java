package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.T;
import static dev.steelyard.connector.TestSites.failureOf;
import static dev.steelyard.connector.TestSites.run;
import static dev.steelyard.connector.TestSites.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Column.Filling;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.Table.Form;
import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("transport")
class H2CatalogTest {
    @RegisterExtension
    final TestSites sites = new TestSites();

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID();

    @ParameterizedTest
    @ValueSource(strings = {"", ";DATABASE_TO_LOWER=TRUE", ";DATABASE_TO_UPPER=FALSE"})
    void tablesAndQueriesHaveTheSameFamilies(String settings) {
        Site site = sites.open(url + settings, null, null);
        run(site, """
                create domain price as decimal(9,2);
                create table "t" (a price, b numeric(50,2), c decfloat, d varchar(7), e varchar, f char(3), g enum('x'),
                  h clob, i varchar_ignorecase(4), j int array, k json, l timestamp(9), m timestamp with time zone,
                  n time(9), o tinyint, p blob, q varbinary(2), r interval day, s float, hidden int invisible)
                """);
        for (List<Column> columns :
                List.of(site.catalog().table(T).columns(), site.catalog().describe("select * from \"t\""))) {
            assertThat(columns)
                    .extracting(column -> column.family() + " " + column.type())
                    .containsExactly(
                            "numeric decimal(9,2)",
                            "wide-numeric numeric",
                            "decfloat numeric",
                            "varchar varchar(7)",
                            "varchar text",
                            "char varchar(3)",
                            "textlike text",
                            "textlike text",
                            "textlike varchar(4)",
                            "array array",
                            "json other",
                            "fine-timestamp timestamp",
                            "timestamptz timestamptz",
                            "fine-time time",
                            "tinyint smallint",
                            "binarylike bytes",
                            "varbinary bytes",
                            "other other",
                            "double double");
            assertThat(columns)
                    .extracting(Column::nativeType)
                    .contains("CHARACTER VARYING(7)", "INTEGER ARRAY", "TIMESTAMP(9)", "ENUM('x')");
        }
    }

    @Test
    void aReaderSeesKeysFormsAndEstimates() {
        run(sites.open(url, "sa", ""), """
                create sequence counter;
                create table t (a int generated always as identity, b int default next value for counter, c int default 1,
                  d int generated always as (c + 1), e int, primary key (b, a));
                create unique index u on t (e) include (d);
                create table child (x int, y int, constraint up foreign key (y, x) references t (b, a));
                insert into t (e) values (1), (2), (3);
                create table parent (n int primary key);
                create table follower (n int references parent on delete cascade);
                create view v as select a from t;
                create synonym alias for t;
                create user reader password 'p';
                grant select on schema public to reader
                """);
        Catalog catalog = sites.open(url, "reader", "p").catalog();
        Function<String, Table> table = name -> catalog.table(new TableName("PUBLIC", name));
        Table t = table.apply("T");

        assertThat(catalog.tables("PUBLIC")).containsExactly("ALIAS", "CHILD", "FOLLOWER", "PARENT", "T", "V");
        assertThat(t.columns())
                .extracting(Column::filling)
                .containsExactly(
                        Filling.IDENTITY_ALWAYS, Filling.IDENTITY, Filling.DEFAULT, Filling.COMPUTED, Filling.NULL);
        assertThat(t.columns())
                .filteredOn(Column::notNull)
                .extracting(Column::name)
                .containsExactly("A", "B");
        assertThat(t.uniqueKeys()).containsExactly(List.of("B", "A"), List.of("E"));
        assertThat(t.indexes()).containsExactly(List.of("B", "A"), List.of("E", "D"));
        assertThat(t.referencedBy())
                .containsExactly(new ForeignKey(
                        "UP", new TableName("PUBLIC", "CHILD"), List.of("Y", "X"), t.name(), List.of("B", "A")));
        assertThat(Stream.of("T", "PARENT", "FOLLOWER", "V", "ALIAS").map(table))
                .extracting(Table::form, Table::rows)
                .containsExactly(
                        tuple(Form.PLAIN, 3.0),
                        tuple(Form.ENTANGLED, 0.0),
                        tuple(Form.ENTANGLED, 0.0),
                        tuple(Form.INDIRECT, -1.0),
                        tuple(Form.INDIRECT, 3.0));
        assertThat(failureOf(() -> table.apply("t"))).hasMessage("there is no table PUBLIC.t");
    }

    @Test
    void whoMayCreate() {
        Site admin = sites.open(url, "sa", "");
        run(admin, "create user guest password 'p'; create schema own authorization guest");
        Catalog guest = sites.open(url, "guest", "p").catalog();
        assertThat(Stream.of("PUBLIC", "OWN", "ABSENT").filter(admin.catalog()::mayCreateIn))
                .containsExactly("PUBLIC", "OWN");
        assertThat(Stream.of("PUBLIC", "OWN").filter(guest::mayCreateIn)).containsExactly("OWN");
    }

    @Test
    void describingRunsNothing() {
        Site site = sites.open(url, null, null, "create sequence counter");
        assertThat(site.catalog().describe("select * from (select next value for counter as n)"))
                .extracting(Column::type)
                .containsExactly(DataType.BIGINT);
        assertThat(values(site, "select next value for counter", DataType.BIGINT))
                .containsExactly(1L);
    }
}
