package dev.steelyard.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that uses a cache is told from one that reads the source by a name which has changed in between. */
@Tag("cache")
class LookupCacheTest {
    private static final String OLD = "1|Oslo\n2|Lima\n3|NULL\n";
    private static final String NEW = "1|OSLO\n2|LIMA\n3|NULL\n";
    private static final String FLOW = """
            params:
              least: {type: integer, default: 0}
            steps:
              - read: {connection: src, table: city}
              - id: cities
                filter: id > :least
              - read: {connection: dw, table: visit}
              - id: named
                lookup: {with: cities, on: city_id = cities.id, fetch: [name], cache: {persistent: 1h}}
              - select: [id, name]
              - write: {connection: dw, table: out, mode: replace}
            """;

    private final Workspace workspace = new Workspace(Layout.SPLIT);

    @BeforeEach
    void tables() {
        workspace.src().sql("""
                create table city (id int primary key, name text, size numeric(6,2));
                insert into city values (10, 'Oslo', 1.26), (20, 'Lima', 0)
                """);
        workspace.dw().sql("""
                create table visit (id int primary key, city_id int);
                insert into visit values (1, 10), (2, 20), (3, 30);
                create table out (id int, name text)
                """);
        workspace.flow(FLOW);
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "source", "target", "full", "balanced"})
    void aLaterRunTakesNoRowFromTheSource(String plan) {
        assertThat(run("--plan", plan).json().at("/caches/0/action").asText()).isEqualTo("save");
        assertThat(out()).isEqualTo(OLD);
        rename();

        Result second = run("--plan", plan);

        assertThat(out()).isEqualTo(OLD);
        assertThat(second.sites()).containsEntry("read_1", "engine").containsEntry("cities", "engine");
        assertThat(second.json().get("transfers").findValuesAsText("from")).doesNotContain("src");
    }

    @Test
    void explainShowsTheAgeAndSavesNothing() throws IOException {
        assertThat(explain().at("/caches/0/age_seconds").isNull()).isTrue();
        assertThat(workspace.command("explain").out()).contains("does not exist yet");
        assertThat(files()).isEmpty();
        run();

        JsonNode cache = explain().at("/caches/0");

        assertThat(cache.get("id").asText()).isEqualTo("named");
        assertThat(cache.get("action").asText()).isEqualTo("use");
        assertThat(cache.get("age_seconds").asDouble()).isBetween(0.001, 3600.0);
        assertThat(cache.get("max_age_seconds").asInt()).isEqualTo(3600);
        assertThat(cache.get("rows").asInt()).isEqualTo(2);
        assertThat(workspace.command("explain").out()).containsPattern("uses its persistent cache, which is .*s old");
    }

    @Test
    void aCacheThatIsTooOldIsSavedAgain() throws IOException {
        fillAndRename();

        workspace.flow(FLOW.replace("1h", "1ms"));
        run();

        assertThat(out()).isEqualTo(NEW);
        assertThat(files()).hasSize(1);
    }

    @Test
    void aRefreshReadsTheSourceAndKeepsWhatItRead() {
        fillAndRename();

        run("--refresh-caches");
        workspace.src().sql("delete from city");
        run();

        assertThat(out()).isEqualTo(NEW);
    }

    @Test
    void anExpiredFileGoesWithTheNextRunOfAnyFlow() throws IOException {
        workspace.flow(FLOW.replace("1h", "1ms"));
        run();
        assertThat(files()).hasSize(1);

        workspace.flow(FLOW.replace("{persistent: 1h}", "auto"));
        run();

        assertThat(files()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id > :least   | id >= :least
            default: 0    | default: 1
            fetch: [name] | fetch: [name, size]
            table: city   | query: select * from city
            """)
    void anEditToWhatDecidesTheRowsMakesAnotherCache(String from, String to) {
        fillAndRename();

        workspace.flow(FLOW.replace(from, to));
        run();

        assertThat(out()).isEqualTo(NEW);
    }

    @Test
    void theTypeOfAnInnerCastIsPartOfTheKey() {
        String flow =
                FLOW.replace("filter: id > :least", "derive:\n      name: cast(cast(size as decimal(5,1)) as text)");
        workspace.flow(flow);
        run();

        workspace.flow(flow.replace("(5,1)", "(5,0)"));
        run();

        assertThat(out()).isEqualTo("1|1\n2|0\n3|NULL\n");
    }

    @Test
    void anotherDatabaseWithTheSameTableHasItsOwnCache() {
        run();
        workspace.dw().sql("""
                create table city (id int primary key, name text, size numeric(6,2));
                insert into city values (10, 'OSLO', 0), (20, 'LIMA', 0)
                """);

        workspace.flow(FLOW.replace("connection: src", "connection: dw"));
        run();

        assertThat(out()).isEqualTo(NEW);
    }

    @Test
    void anEditAfterTheLookupKeepsTheCacheWhole() {
        workspace.flow(FLOW.replace("  - select", "  - filter: name = 'Lima'\n  - select"));
        fillAndRename();

        workspace.flow("\n\n" + FLOW.replace("cities", "towns"));
        run();

        assertThat(out()).isEqualTo(OLD);
    }

    @Test
    void aColumnThatTheLookupDoesNotUseIsNeitherComputedNorKept() throws IOException {
        workspace.flow(FLOW.replace("filter: id > :least", "derive: {ratio: 1 / size, note: name || name}"));

        run();

        assertThat(out()).isEqualTo(OLD);
        assertThat(new String(Files.readAllBytes(files().get(0)), StandardCharsets.ISO_8859_1))
                .contains("Oslo")
                .doesNotContain("OsloOslo");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files().get(0))))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource({"Oslo, Osla", "format 1, format 2", "Lima.*, ''", "^.*, ''"})
    void aDamagedFileOrOneOfAnotherFormatIsRebuilt(String from, String to) throws IOException {
        fillAndRename();
        Path file = files().get(0);
        String bytes = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
        Files.write(file, bytes.replaceFirst("(?s)" + from, to).getBytes(StandardCharsets.ISO_8859_1));

        run();

        assertThat(out()).isEqualTo(NEW);
        assertThat(explain().at("/caches/0/action").asText()).isEqualTo("use");
    }

    @Test
    void aFailedRunLeavesNoCache() throws IOException {
        workspace.dw().sql("alter table out add check (id < 3)");

        workspace.command("run").exits(1);

        assertThat(files()).isEmpty();
    }

    @Test
    void aFolderThatCannotBeWrittenFailsTheRunBeforeItCommits() {
        workspace
                .environment()
                .put("STEELYARD_HOME", workspace.path("flow.yaml").toString());

        assertThat(workspace.command("run").exits(1).err()).contains("cannot be saved", "STEELYARD_HOME");
        assertThat(out()).isEmpty();
    }

    @Test
    void rehearsalsUseAFreshCacheAndSaveNone() throws IOException {
        List<String[]> rehearsals = List.of(
                new String[] {"run", "--dry-run"},
                new String[] {"compare", "--plans=engine,target,balanced"},
                new String[] {"preview", "--step=named"});
        rehearsals.forEach(words -> workspace.command(words[0], words[1]).exits(0));
        assertThat(files()).isEmpty();
        fillAndRename();

        rehearsals.forEach(words -> workspace.command(words[0], words[1]).exits(0));
        assertThat(workspace.command("preview", "--step=named").out()).contains("Oslo");
    }

    @Test
    void aScriptReadsTheTable() {
        workspace.dw().sql("create table city (id int primary key, name text); insert into city values (10, 'Oslo')");
        workspace.flow(FLOW.replace("connection: src", "connection: dw"));
        run();

        JsonNode script = workspace.command("compile", "--json").exits(0).json();

        assertThat(script.get("runnable").asBoolean()).isTrue();
        assertThat(script.get("sql").asText()).contains("public.city");
    }

    @Test
    void otherReadersOfTheInputReadTheSource() {
        workspace.flow(FLOW + """
                  - from: cities
                    select: [id, name]
                  - write: {connection: dw, table: out}
                """);
        fillAndRename();

        run();

        assertThat(out()).isEqualTo(OLD + "10|OSLO\n20|LIMA\n");
    }

    @Test
    void theChecksOfACachedInputRunWhenItIsSaved() {
        workspace.flow(FLOW.replace("filter: id > :least", "check: {known: name is not null}"));
        run();
        workspace.src().sql("update city set name = null");

        run();

        assertThat(out()).isEqualTo(OLD);
        workspace.command("run", "--refresh-caches").exits(1);
    }

    @Test
    void aKeyThatMatchesTwiceInTheCacheStillFailsTheRun() {
        workspace.src().sql("alter table city drop constraint city_pkey; insert into city values (40, 'a'), (40, 'b')");
        run();
        workspace.src().sql("delete from city");
        workspace.dw().sql("insert into visit values (4, 40)");

        assertThat(workspace.command("run").exits(1).err()).contains("more than one match", "40");
    }

    @Test
    void aFileCanBeCached() {
        workspace.write("city.csv", "id,name\n10,Oslo\n20,Lima\n");
        workspace.flow(FLOW.replace("connection: src, table: city", "file: city.csv"));
        run();
        workspace.write("city.csv", "id,name\n10,OSLO\n20,LIMA\n");

        run();

        assertThat(out()).isEqualTo(OLD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode: replace} | mode: replace}~  - values: {columns: {id: int}, rows: [[10]]}~  - write: {connection: src, table: city, mode: update} | writes what it would hold
            table: city}   | table: city, before_sql: select 1}                                 | depend on what "read_1" does
            id: named      | id: named~    at: src                                              | pinned where cached rows cannot go
            """)
    void aCacheThatCouldDoHarmIsLeftOutWithTheReason(String from, String to, String reason) throws IOException {
        String flow = FLOW.replace(from, to.replace('~', '\n'));
        workspace
                .src()
                .sql("create table visit as select 1 as id, 10 as city_id union select 2, 20 union select 3, 30");
        workspace.flow(flow.replace("dw, table: visit", "src, table: visit"));
        fillAndRename();

        run();

        assertThat(out()).isEqualTo(NEW);
        assertThat(files()).isEmpty();
        assertThat(workspace.command("explain").out()).contains(reason);
    }

    @Test
    void runsAtOneTimeLeaveOneSoundCache() throws IOException {
        Stream.generate(() ->
                        CompletableFuture.runAsync(() -> run("--refresh-caches"), work -> new Thread(work).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);
        rename();

        run();

        assertThat(out()).isEqualTo(OLD);
        assertThat(files()).hasSize(1);
    }

    @Test
    void everyTypeComesBackExactly() {
        String columns = """
                (id int primary key, b boolean, s smallint, l bigint, d numeric(38,10), n numeric, r real, f float8, t text,
                 c char(4), day date, at time, ts timestamp, tz timestamptz, u uuid, y bytea, a text[], j jsonb)
                """;
        String rows = """
                values (10, true, -32768, -9223372036854775808, 9999999999999999999999999999.9999999999,
                  1234567890123456789012345678901234567890123.4500, 1.1, 'NaN', 'é😀 ', 'ab', 'infinity', '24:00:00',
                  '0001-01-01 00:00:00.000001', '2024-03-31 02:30:00.123456+02', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
                  '\\x00ff', '{a,NULL,"b c"}', '{"k": 1.50}'),
                 (20, false, 0, 2147483648, -0.0000000001, 0.000, '-Infinity', '-0', '', '', '2024-02-29', '00:00:00.000001',
                  '-infinity', 'infinity', null, '', '{}', 'null'),
                 (30, null, null, null, null, null, null, null, repeat('x', 100000), null, null, null, null, null, null, null,
                  null, null)
                """;
        workspace.src().sql("create table wide " + columns + "; insert into wide " + rows);
        workspace.dw().sql("create table copy " + columns + "; create table expected " + columns);
        workspace.dw().sql("insert into expected " + rows);
        workspace.flow("""
                steps:
                  - {id: wide, read: {connection: src, table: wide}}
                  - read: {connection: dw, table: visit}
                  - select: [{id: city_id}]
                  - lookup:
                      with: wide
                      using: [id]
                      fetch: [b, s, l, d, n, r, f, t, c, day, at, ts, tz, u, y, a, j]
                      cache: {persistent: 1d}
                  - write: {connection: dw, table: copy, mode: replace}
                """);
        run();
        workspace.src().sql("delete from wide");

        run();

        assertThat(workspace.dw().rows("select x::text from copy x order by id"))
                .isEqualTo(workspace.dw().rows("select x::text from expected x order by id"));
    }

    private void fillAndRename() {
        run();
        rename();
    }

    private void rename() {
        workspace.src().sql("update city set name = upper(name)");
    }

    private Result run(String... options) {
        return workspace
                .command(
                        "run",
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
                .exits(0);
    }

    private JsonNode explain() {
        return workspace.command("explain", "--json").exits(0).json();
    }

    private String out() {
        return workspace.dw().rows("select * from out order by id");
    }

    private List<Path> files() throws IOException {
        Path folder = workspace.path(".steelyard/lookups");
        try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            return files.filter(file -> !file.endsWith(".gitignore")).toList();
        }
    }
}
