package dev.steelyard.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file as people save it gives the rows of the clean file. */
@Tag("files")
class SavedFilesTest {
    private static final String COLUMNS =
            "columns: {id: integer, name: text, price: \"decimal(8,2)\", due_on: date, paid: boolean}";
    private static final String CLEAN = """
            id,name,price,due_on,paid
            1,Zoë €,1234.50,2024-03-04,true
            2,"",0.07,2024-01-31,false
            3,,,,
            """;
    private static final String SEMICOLONS = CLEAN.replace(',', ';');
    private static final List<String> ROWS =
            List.of("1|Zoë €|1234.50|2024-03-04|true", "2||0.07|2024-01-31|false", "3|NULL|NULL|NULL|NULL");

    @TempDir
    Path root;

    static Stream<Arguments> savings() {
        return Stream.of(
                saved("clean", CLEAN),
                saved("a byte-order mark", "\ufeff" + CLEAN),
                arguments(
                        "Excel's Unicode text",
                        ("\ufeff" + CLEAN.replace(',', '\t').replace("\n", "\r\n")).getBytes(UTF_16LE),
                        ""),
                arguments("Windows-1252", CLEAN.getBytes(Charset.forName("windows-1252")), "encoding: windows-1252,"),
                saved("CRLF", CLEAN.replace("\n", "\r\n")),
                saved("mixed line ends", CLEAN.replace("true\n", "true\r\n").replace("false\n", "false\r")),
                saved("no last line end", CLEAN.strip()),
                saved("pipes", CLEAN.replace(',', '|')),
                saved("a sep= line", "sep=~\n" + CLEAN.replace(',', '~')),
                saved("titles", "Prices, 5\" disks;;;;\nMade on;2024-05-01\n;;;;\n\n" + SEMICOLONS),
                saved("a title of two lines in quotes", "\"Prices\nof spring\"\n" + CLEAN),
                saved("empty rows", CLEAN.replace("true\n", "true\n\n,,,,\n\"\",\"\",\"\",\"\",\"\"\n  \n") + ",,\n"),
                saved("trailing delimiters", CLEAN.replace("\n", ",\n")),
                saved("trailing delimiters below the header only", CLEAN.replace("e\n", "e,\n")),
                saved("a space after each delimiter", CLEAN.replace(",", ", ")),
                saved("other headings", CLEAN.replace("id,name,price,due_on", " ID ,\"Name\",PRICE,Due On")),
                saved(
                        "other columns in another order",
                        "paid,x,due_on,price,name,id\nYes,\"a\nb\",2024-03-04,1234.5,Zoë €,+01\nN,,2024-01-31,.065,\"\", 2 \n,,\"\",,,3\n"),
                saved("decimal commas", SEMICOLONS.replace("1234.50", "1.234,5").replace("0.07", "0,07")),
                saved("thousands commas", CLEAN.replace("1234.50", "\"1,234.50\"")),
                saved(
                        "thousands spaces",
                        SEMICOLONS.replace("1234.50", "1\u00a0234,50").replace("0.07", "0,07")),
                dated("04/03/2024", "31/01/2024", ""),
                dated("3/4/2024", "1/31/2024", ""),
                dated("4.3.2024", "31.01.2024 00:00", ""),
                dated("4 March 2024", "31-JAN-2024", ""),
                dated("2024/03/04", "20240131", ""),
                dated("04/03/24", "31/01/24", "date_format: DD/MM/YY,"),
                dated("3/4/2024", "01/31/2024", "date_format: \"%m/%d/%Y\","),
                dated("04032024", "31012024", "date_format: ddMMyyyy,"),
                arguments("no header", ("Prices" + CLEAN).getBytes(UTF_8), "header: false, skip_lines: 1,"),
                arguments(
                        "fixed widths",
                        "Prices\nID NAME  PRICE  DUE_ON    PAID\n  1Zoë € 1234.502024-03-04true\n\n  2         0.072024-01-31no\n  3\n"
                                .getBytes(UTF_8),
                        "widths: [3, 6, 7, 10, 5],"),
                arguments("JSON Lines", ("\ufeff" + """
                        {"ID": 1, "name": "Zoë \\u20ac", "price": 1234.5, "due_on": "2024-03-04", "paid": true, "x": [1]}\r

                        {"paid": false, "id": "2", "name": "", "price": "0.07", "due_on": "2024-01-31"}
                        {"id": 3, "name": null}""").getBytes(UTF_8), "format: jsonl,"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savings")
    void givesTheCleanRows(String how, byte[] content, String settings) {
        Folder folder = new Folder(root).with("a.csv", content).reading("file: a.csv, " + settings + COLUMNS);
        // Fixed widths have no way to spell an empty string.
        List<String> expected = settings.startsWith("widths")
                ? ROWS.stream().map(row -> row.replace("2||", "2|NULL|")).toList()
                : ROWS;

        assertThat(folder.rows("in")).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void theFilesOfAGlobMayEachBeSavedInTheirOwnWay() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write("N;Id\nb;2\n".getBytes(UTF_8));
        }
        Folder folder = new Folder(root.resolve("my [files]"))
                .with("in/2024-a.csv", "id,n\n1,a\n")
                .with("in/x/2024-b.csv.gz", zipped.toByteArray())
                .with("in/2023-c.csv", "id,n\n3,c\n")
                .with("in/.old/2024-d.csv", "id,n\n4,d\n")
                .flow("""
                        params:
                          year: {type: integer, default: 2024}
                        steps:
                          - id: in
                            read: {file: "in/**/${year}-*.csv*"}
                        """);

        assertThat(folder.rows("in")).containsExactly("1|a", "2|b");
    }

    @Test
    void typesAreInferredOnlyWhereNothingIsLost() {
        Folder folder = new Folder(root).with("a.csv", """
                        Stock list
                        zip;qty;price;day;seen;ok;code;host
                        007;1;1,5;31.01.2024;2024-01-31;TRUE;1e5;192.168.100.200
                        123;-20;1.234;01.02.2024;2024-01-31 08:15:00.000001;false;12;10.100.100.100
                        """).reading("file: a.csv");

        assertThat(folder.preview("in").get(1).toString())
                .isEqualTo(
                        "{\"zip\":\"123\",\"qty\":-20,\"price\":1234.000,\"day\":\"2024-02-01\",\"seen\":\"2024-01-31T08:15:00.000001\",\"ok\":false,\"code\":\"12\",\"host\":\"10.100.100.100\"}");
    }

    @Test
    void jsonNumbersKeepEveryDigit() {
        Folder folder = new Folder(root).with("a.jsonl", """
                {"amount": 12345678901234567.891, "tags": {"a": [1, 2.50]}}
                {"amount": 1.234, "code": "007"}
                """);

        assertThat(folder.reading("file: a.jsonl").rows("in"))
                .containsExactly("12345678901234567.891|{\"a\": [1, 2.50]}|NULL", "1.234|NULL|007");
        assertThat(folder.reading("file: a.jsonl, columns: {amount: text}").rows("in"))
                .containsExactly("12345678901234567.891", "1.234");
    }

    private static Arguments saved(String how, String text) {
        return arguments(how, text.getBytes(UTF_8), "");
    }

    private static Arguments dated(String march, String january, String settings) {
        return arguments(
                january,
                CLEAN.replace("2024-03-04", march)
                        .replace("2024-01-31", january)
                        .getBytes(UTF_8),
                settings);
    }
}
