package dev.steelyard.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file write leaves, and when. */
@Tag("files")
class FileTargetsTest {
    private static final String COLUMNS =
            "columns: {i: bigint, t: text, d: \"decimal(20,3)\", n: numeric, f: double, b: boolean, day: date, at: time, ts: timestamp, tz: timestamptz, u: uuid, raw: varbinary}";
    private static final String AWKWARD = "steps:\n  - id: given\n    values:\n      " + COLUMNS + "\n" + """
                  rows:
                    - [-9223372036854775808, " a,\\"b\\";\\r\\n\\U0001F600 ", 12345678901234567.891, 0.000000000000000000001, 1e-300, true, 0001-01-01, "23:59:59.999999", "2024-03-10 02:30:00.000001", "2024-01-01 00:30:00+01:00", 123e4567-e89b-12d3-a456-426614174000, '\\x00ff']
                    - [0, "", 1.234, 1.234, 1.234, false, 2024-03-04, "00:00:00", "2024-03-04 00:00:00", "2024-03-04 00:00:00Z", null, '\\x']
                    - [null, null, null, null, null, null, null, null, null, null, null, null]
            """;
    private static final String TWO_ROWS =
            "steps:\n  - values: {columns: {id: integer, price: \"decimal(6,2)\", name: text, day: date}, rows: [[1, 2.5, Zoë, 2024-03-04], [20, null, a;b, null]]}\n";

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file: a.csv",
                "file: a.tsv.gz",
                "file: a.jsonl",
                "file: a.parquet",
                "file: a.csv, header: false, encoding: UTF-16",
                "file: a.csv, decimal_mark: ',', date_format: DD.MM.YYYY",
                "file: a.jsonl.gz, date_format: 'MM/DD/YYYY HH12:MI:SS.US AM OF'"
            })
    void whatIsWrittenIsReadBack(String settings) {
        Folder folder = new Folder(root).flow(AWKWARD + "  - write: {" + settings + "}\n");
        folder.command("run").exits(0);
        folder.command("run").exits(0);
        folder.flow(AWKWARD + """
                  - id: twice
                    union: [given, given]
                  - id: in
                    read: {%s, %s}
                  - id: all
                    union: [in, twice]
                  - aggregate: {by: [i, t, d, n, f, b, day, at, ts, tz, u, raw], compute: {times: count(*)}}
                  - id: counts
                    select: [times]
                """.formatted(settings, COLUMNS));

        assertThat(folder.rows("counts")).containsExactly("4", "4", "4");
    }

    @Test
    void theSettingsShapeTheText() throws IOException {
        Folder folder = new Folder(root).flow(TWO_ROWS + """
                  - write: {file: a.csv, decimal_mark: ",", date_format: DD.MM.YYYY, encoding: windows-1252}
                  - write: {file: b.txt, widths: [3, 6, 5, 10], header: true}
                  - write: {file: c.jsonl, columns: {name: text, id: text, price: integer, day: date, more: text}}
                """);
        folder.command("run", "--plan", "full").exits(0);

        assertThat(Files.readString(root.resolve("a.csv"), Charset.forName("windows-1252")))
                .isEqualTo("id;price;name;day\n1;2,50;Zoë;04.03.2024\n20;;\"a;b\";\n");
        assertThat(folder.text("b.txt"))
                .isEqualTo("id price name day       \n  1  2.50Zoë  2024-03-04\n 20      a;b            \n");
        assertThat(folder.text("c.jsonl"))
                .startsWith("{\"name\":\"Zoë\",\"id\":\"1\",\"price\":3,\"day\":\"2024-03-04\",\"more\":null}\n");
    }

    @Test
    void addedRowsTakeTheShapeOfTheFile() throws IOException {
        String old = "\ufeffDay;Name;Note;Price;ID\r\n;x;y;0,50;9";
        Folder folder = new Folder(root).with("a.csv", old).flow(TWO_ROWS + "  - write: {file: a.csv}\n");
        folder.command("run").exits(0);

        assertThat(folder.text("a.csv")).isEqualTo(old + "\r\n2024-03-04;Zoë;;2,50;1\r\n;\"a;b\";;;20\r\n");
        assertThat(folder.with("a.csv", "id,price,name\n")
                        .command("run")
                        .exits(2)
                        .err())
                .contains("has no column \"day\"");
    }

    @Test
    void nothingIsCutShortOrReplacedByAQuestionMark() throws IOException {
        Folder folder = new Folder(root);

        assertThat(folder.flow(TWO_ROWS + "  - write: {file: a.txt, widths: [2, 6, 2, 10]}")
                        .command("run")
                        .exits(1)
                        .err())
                .contains("name is longer than 2 characters");
        assertThat(folder.flow(TWO_ROWS + "  - write: {file: a.txt, widths: [1, 6, 3, 10]}")
                        .command("run")
                        .exits(1)
                        .err())
                .contains("no room for 2 characters in \"id\"");
        assertThat(folder.flow(TWO_ROWS + "  - write: {file: a.csv, encoding: US-ASCII}")
                        .command("run")
                        .exits(1)
                        .err())
                .contains("U+00EB");
        assertThat(folder.flow(TWO_ROWS + "  - write: {file: a.csv, mode: merge}")
                        .command("run")
                        .exits(2)
                        .err())
                .contains("append or replace");
        assertThat(folder.listing()).containsExactly("flow.yaml");
    }

    @Test
    void aReadSeesAWriteOnlyIfItNeedsIt() throws IOException {
        Folder folder = new Folder(root).with("a.csv", "id\n1\n").flow("""
                steps:
                  - read: {file: a.csv}
                  - derive: {id: id + 1}
                  - id: more
                    write: {file: a.csv}
                  - read: {file: a.csv}
                  - write: {file: before.csv}
                  - needs: more
                    read: {file: a.csv}
                  - sort: [id desc]
                  - write: {file: after.csv}
                  - write: {file: a.csv}
                """);

        assertThat(folder.command("run", "--dry-run", "--json").exits(0).json().findValuesAsText("inserted"))
                .containsExactly("1", "1", "2", "2");
        assertThat(folder.command("compare", "--json")
                        .exits(0)
                        .json()
                        .get("same_rows")
                        .asBoolean())
                .isTrue();
        assertThat(folder.rows("sort_7")).containsExactly("2", "1");
        assertThat(folder.listing()).containsExactly("a.csv", "flow.yaml");
        assertThat(folder.text("a.csv")).isEqualTo("id\n1\n");
        folder.command("run").exits(0);
        assertThat(folder.text("before.csv")).isEqualTo("id\n1\n");
        assertThat(folder.text("after.csv")).isEqualTo("id\n2\n1\n");
        assertThat(folder.text("a.csv")).isEqualTo("id\n1\n2\n2\n1\n");
        assertThat(folder.listing()).containsExactly("a.csv", "after.csv", "before.csv", "flow.yaml");
    }

    @Test
    void aFileAppearsOnlyIfTheDatabaseTakesItsRowsToo() throws IOException {
        try (Workspace workspace = new Workspace(Layout.SPLIT)) {
            workspace
                    .dw()
                    .sql(
                            "create table t(id int unique deferrable initially deferred, price numeric, name text, day date); insert into t(id) values (20);");
            Folder folder = new Folder(workspace.path(""))
                    .with("a.csv", "old\n")
                    .flow(
                            TWO_ROWS
                                    + "  - write: {file: a.csv, mode: replace}\n  - write: {file: new/b.parquet}\n  - write: {connection: dw, table: t}\n");

            assertThat(folder.command("run").exits(1).err()).contains("No target was changed");
            assertThat(folder.listing()).containsExactly("a.csv", "connections.yaml", "flow.yaml");
            assertThat(folder.text("a.csv")).isEqualTo("old\n");
            workspace.dw().sql("delete from t");
            folder.command("run").exits(0);
            assertThat(folder.listing()).contains("new/b.parquet");
            assertThat(folder.text("a.csv")).startsWith("id,price,name,day\n1,");
        }
    }

    @Test
    void anAppendDoesNotUndoWhatSomethingElseHasWrittenMeanwhile() throws IOException {
        try (Workspace workspace = new Workspace(Layout.H2_SAME)) {
            Folder folder = new Folder(workspace.path(""))
                    .flow(TWO_ROWS
                            + "  - write: {file: a.csv}\n  - execute:\n      connection: dw\n      sql: call file_write(stringtoutf8('theirs'), '"
                            + workspace.path("a.csv") + "')\n");

            assertThat(folder.command("run").exits(75).err()).contains("a.csv was changed by something else");
            assertThat(folder.text("a.csv")).isEqualTo("theirs");
            assertThat(folder.listing()).containsExactly("a.csv", "connections.yaml", "flow.yaml");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "full"})
    void theOrderOfASortIsKeptEvenAfterItsTableHasChanged(String plan) throws IOException {
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            workspace.src().sql("create table t as select n as id, -n as place from generate_series(1, 5000) n");
            Folder folder = new Folder(workspace.path("")).flow("""
                    steps:
                      - execute: {connection: dw, sql: delete from t}
                      - read: {connection: src, table: t}
                      - id: sorted
                        sort: [place]
                      - select: [id]
                      - write: {file: a.csv, header: false}
                      - write: {file: a.parquet}
                    """);
            Result run =
                    folder.command("run", "--json", "--strict", "--plan", plan).exits(0);
            String descending =
                    IntStream.range(0, 5000).mapToObj(n -> (5000 - n) + "\n").collect(Collectors.joining());

            assertThat(run.sites())
                    .containsEntry("sorted", plan.equals("full") ? "dw" : "engine")
                    .containsEntry("write_5", "engine");
            JsonNode write = run.json().at("/writes/0");
            assertThat(write.get("table").asText() + " " + write.get("inserted"))
                    .isEqualTo("a.csv 5000");
            assertThat(folder.text("a.csv")).isEqualTo(descending);
            assertThat(folder.reading("file: a.parquet").rows("in"))
                    .isEqualTo(descending.lines().toList());
        }
    }

    @Test
    void parquetValuesThatDoNotFitTheirDeclaredTypeAreRejects() {
        Folder folder = new Folder(root).flow(TWO_ROWS + "  - write: {file: a.parquet}\n");
        folder.command("run").exits(0);
        folder.reading("file: a.parquet, columns: {ID: \"decimal(1,0)\", price: integer, day: timestamp}");

        assertThat(folder.rows("in")).containsExactly("1|3|2024-03-04T00:00:00");
        assertThat(folder.reasons()).containsExactly("a.parquet row 2: \"20\" in ID does not fit decimal(1,0)");
        assertThat(folder.command("explain", "--json")
                        .exits(0)
                        .json()
                        .at("/steps/0/estimated_rows")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void theExampleRuns() throws IOException {
        Folder folder = new Folder(root);
        for (String file : new String[] {"sales.yaml", "incoming/berlin.csv", "incoming/boston.csv"}) {
            folder.with(file.replace("sales", "flow"), Files.readAllBytes(Path.of("examples/files", file)));
        }
        folder.command("run").exits(0);

        assertThat(folder.text("out/totals.csv")).isEqualTo("product,revenue\nDesk,2450.00\nLamp,59.40\n");
        assertThat(folder.text("out/bad-lines.jsonl")).hasLineCount(1).contains("incoming/boston.csv line 4");
    }
}
