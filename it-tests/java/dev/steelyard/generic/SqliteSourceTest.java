package dev.steelyard.generic;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("generic")
class SqliteSourceTest extends OnSqlite {
    private static final String NAMES = """
            create table person (id integer primary key, name text collate nocase, age int);
            insert into person values (1, 'ann', 30), (2, 'Ann', 40), (3, 'ann ', 50), (4, 'Bob', null), (5, null, 60)""";
    private static final String BY_NAME = """
            - read: {connection: lite, table: PERSON}
            - {id: known, filter: age is not null}
            - {id: named, filter: "name >= 'A' and name <> 'ANN' and age > 10"}
            - {id: counted, aggregate: {by: [name], compute: {people: count(*), oldest: max(age)}}}
            - write: {connection: h2, table: out, create: true}
            """;

    @Test
    void rowsAreEstimatedOnceTheAdviceToAnalyzeIsFollowed() {
        lite.sql(NAMES);
        JsonNode before = workspace
                .flow("steps:\n" + BY_NAME)
                .command("explain", "--json")
                .exits(0)
                .json();
        assertThat(before.at("/steps/0/estimated_rows").asInt()).isEqualTo(100_000);

        lite.sql(before.at("/advice/0/sql").asText());
        assertThat(workspace
                        .command("explain", "--json")
                        .json()
                        .at("/steps/0/estimated_rows")
                        .asInt())
                .isEqualTo(5);
    }

    @Test
    void eachDeclaredTypeIsRead() {
        lite.sql("""
                create table "all types" (i int, "order" varchar(2), d decimal(10, 2), n numeric, r real, b boolean,
                  day date, at datetime, t time, z timestamptz, bin blob, anything);
                insert into "all types" values
                  (9007199254740993, 'é😀 ''x', 0.1 + 0.2, 1.125, 0.1, 1, '1582-10-10', '2024-03-10T02:30:00.000001', '08:00',
                   '2024-01-01 01:00:00+01:00', x'00ff', 7),
                  (null, '', 12, null, null, null, '2024-01-31 00:00:00', '2024-01-31', null, null, null, 'x')""");
        run("""
                - read: {connection: lite, table: all types}
                - write: {connection: h2, table: out, create: true}
                """).exits(0);
        assertThat(workspace.dw().rows("""
                        select i, "ORDER", d, n, r, b, cast("DAY" as varchar), cast(at as varchar), cast(t as varchar),
                          cast(z as varchar), rawtohex(bin), anything from out order by d""")).isEqualTo("""
                        9007199254740993|é😀 'x|0.30|1.125|0.1|t|1582-10-10|2024-03-10 02:30:00.000001|08:00:00|2024-01-01 00:00:00+00|00ff|7
                        NULL||12.00|NULL|NULL|NULL|2024-01-31|2024-01-31 00:00:00|NULL|NULL|NULL|x
                        """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            integer       | 'n/a'
            integer       | ''
            integer       | 1.5
            real          | '12abc'
            decimal(10,2) | 1.005
            decimal(4,2)  | 100
            numeric       | 9e999
            boolean       | 2
            date          | '2023-02-30'
            date          | '2024-01-31 08:00:00'
            timestamp     | 1706659200
            text          | x'ff'
            """)
    void aValueThatDoesNotFitFailsByItsColumnEvenWithinOneFile(String type, String value) {
        lite.sql("create table t (odd %s); insert into t values (%s); create table copy (odd %1$s)"
                .formatted(type, value));
        Result run = run("""
                - read: {connection: lite, table: t}
                - write: {connection: lite, table: copy}
                """, "--plan", "full");
        assertThat(run.exits(1).err()).contains("column \"odd\"");
        assertThat(lite.sql("select * from copy")).isEmpty();
    }

    @Test
    void columnsReadsAValueByAnotherTypeThanItsDeclaration() {
        lite.sql("""
                create table t (qty integer, price text, seen text);
                insert into t values ('n/a', '1.005', '2024-01-31T08:00:00Z'), (7, 2, '2024-02-01')""");
        run("""
                - read: {connection: lite, table: t, columns: {qty: text, price: "decimal(5,2)", seen: date}}
                - write: {connection: h2, table: out, create: true}
                """).exits(0);
        assertThat(workspace.dw().rows("select * from out order by 2"))
                .isEqualTo("n/a|1.01|2024-01-31\n7|2.00|2024-02-01\n");
    }

    @Test
    void aQueryTakesParametersAndItsExpressionsGetTypesFromTheirValues() {
        lite.sql(NAMES + "; create view adult as select id, age + 0.5 as age, upper(name) as name from person");
        workspace.flow("""
                params:
                  least: {type: int, connection: lite, query: select min(age) from person}
                  skipped: {type: text, default: "it's"}
                steps:
                  - {id: view, read: {connection: lite, table: adult}}
                  - read:
                      connection: lite
                      query: with p as (select * from person) select count(*), max(id) as id from p where age > :least and name <> :skipped
                  - join: {with: view, using: [id]}
                  - derive: {twice: '"count(*)" * 2 + age'}
                  - select: [name, twice]
                """);
        assertThat(workspace.command("preview", "--json").exits(0).json().toString())
                .isEqualTo("[{\"name\":\"ANN \",\"twice\":54.5}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "source", "balanced"})
    void theGenericDialectPushesOnlyWhatACollationCannotChange(String plan) {
        lite.sql(NAMES);
        Result run = run(BY_NAME, "--plan", plan, "--json").exits(0);
        assertThat(run.sites().get("named")).doesNotContain("lite");
        assertThat(run.sites().get("counted")).doesNotContain("lite");
        if (plan.equals("source")) {
            assertThat(run.sites()).containsEntry("known", "lite");
        }
        assertGroupsByCodePoint();
    }

    @Test
    void aUsersDialectPushesMore() {
        lite.sql(NAMES);
        connections("  dialect: " + Path.of("examples/sqlite/sqlite.properties").toAbsolutePath() + "\n");
        Result run = run(BY_NAME, "--plan", "source", "--json").exits(0);
        assertThat(run.sites()).containsEntry("named", "lite").containsEntry("counted", "lite");
        assertGroupsByCodePoint();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "generic"})
    void aFileInTheDialectsFolderAppliesByItsName(String name) {
        lite.sql(NAMES);
        workspace.write("mine/" + name + ".properties", "extends = generic\nfunction.greater(int,int) = {0} > {1}\n");
        Result run = run(
                """
                - read: {connection: lite, table: person}
                - {id: old, filter: age > 45}
                - write: {connection: h2, table: out, create: true}
                """,
                "--plan",
                "source",
                "--json",
                "--dialects",
                workspace.path("mine").toString());
        assertThat(run.exits(0).sites()).containsEntry("old", "lite");
        assertThat(run.rowsMoved()).isEqualTo(2);
    }

    @Test
    void aCheckThatRunsInTheSourceFailsTheRun() {
        lite.sql(NAMES);
        Result run = run("""
                - read: {connection: lite, table: person}
                - check: {has_age: age is not null}
                - write: {connection: h2, table: out, create: true}
                """, "--plan", "source");
        assertThat(run.exits(1).err()).contains("has_age", "id = 4");
    }

    private void assertGroupsByCodePoint() {
        assertThat(workspace.dw().rows("select * from out order by 3")).isEqualTo("ann|1|30\nAnn|1|40\nann |1|50\n");
    }
}
