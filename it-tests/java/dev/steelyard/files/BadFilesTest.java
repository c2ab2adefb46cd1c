package dev.steelyard.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad line is a reject with its true number, and a bad file is a mistake that names its cause. */
@Tag("files")
class BadFilesTest {
    @TempDir
    Path root;

    @Test
    void eachBadLineIsRejectedWhereItStands() {
        Folder folder = new Folder(root)
                .with("a.csv", """
                        A title

                        id,note
                        1,"two
                        lines"
                        2
                        3,a,b
                        1.5,c

                        5,"open
                        6,caf\u00e9
                        7,"fine"
                        8,"x"y
                        9,"never closed
                        10,last
                        """.getBytes(ISO_8859_1))
                .reading("file: a.csv, columns: {id: integer, note: text}");

        assertThat(folder.rows("in")).containsExactly("1|two\nlines", "7|fine", "10|last");
        assertThat(folder.rows("in.rejects"))
                .containsExactly(
                        "2|NULL|a.csv line 6: has too few fields: 1 in place of 2",
                        "3|a|a.csv line 7: has too many fields: 3 in place of 2",
                        "1.5|c|a.csv line 8: \"1.5\" in id is not a valid integer",
                        "5|NULL|a.csv line 10: has an unclosed quote in field 2",
                        "6|caf\ufffd|a.csv line 11: has bytes that are not UTF-8; set encoding, such as encoding: windows-1252",
                        "8|NULL|a.csv line 13: has text after the closing quote in field 2",
                        "9|NULL|a.csv line 14: has an unclosed quote in field 2");
    }

    @Test
    void malformedJsonIsRejectedByItsLine() {
        Folder folder = new Folder(root)
                .with("a.jsonl", "{\"id\": 1}\n\n{\"id\": 2\n[3]\n{\"id\": 4.5}\n{\"Id\": 5, \"ID\": 6}\n{\"id\": 7}\n")
                .reading("file: a.jsonl, columns: {id: integer}");

        assertThat(folder.rows("in")).containsExactly("1", "7");
        assertThat(folder.reasons())
                .map(reason -> reason.replaceAll("( at|;) .*", ""))
                .containsExactly(
                        "a.jsonl line 3: is malformed JSON",
                        "a.jsonl line 4: is not a JSON object",
                        "a.jsonl line 5: \"4.5\" in id is not a valid integer",
                        "a.jsonl line 6: has two keys for id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '´', textBlock = """
            integer ¦ 1e2 ¦ ¦ is not a valid integer
            integer ¦ 0x1F ¦ ¦ is not a valid integer
            integer ¦ 2147483648 ¦ ¦ does not fit integer
            integer ¦ 1,234 ¦ ¦ set decimal_mark
            decimal(8,2) ¦ 1.234 ¦ ¦ set decimal_mark
            decimal(8,2) ¦ 12.50 ¦ decimal_mark: ",", ¦ where the decimal_mark is ","
            decimal(4,2) ¦ 99.995 ¦ decimal_mark: ".", ¦ does not fit decimal(4,2)
            double ¦ 1e999 ¦ ¦ does not fit double
            varchar(3) ¦ abcd ¦ ¦ is too long for varchar(3)
            boolean ¦ 2 ¦ ¦ is not a valid boolean
            date ¦ 03/04/2024 ¦ ¦ set date_format: DD/MM/YYYY or MM/DD/YYYY
            date ¦ 2023-02-29 ¦ ¦ is not a valid date
            date ¦ 45355 ¦ ¦ is not a valid date
            date ¦ 2024-03-04 10:00 ¦ ¦ it has a time
            date ¦ 03/04/24 ¦ date_format: DD/MM/YYYY, ¦ under the date_format DD/MM/YYYY
            date ¦ 31/04/2024 ¦ date_format: DD/MM/YYYY, ¦ under the date_format DD/MM/YYYY
            timestamp ¦ 2024-03-04 10:00:00+02:00 ¦ ¦ it has a zone
            """)
    void aDoubtfulValueIsNeverGuessed(String type, String value, String settings, String says) {
        Folder folder = new Folder(root)
                .with("a.csv", "id;x\n1;" + value + "\n")
                .reading("file: a.csv, " + (settings == null ? "" : settings) + " columns: {x: \"" + type + "\"}");

        assertThat(folder.reasons())
                .singleElement()
                .asString()
                .startsWith("a.csv line 2: \"" + value + "\" in x")
                .contains(says);
    }

    @Test
    void rejectsThatNothingAllowsForFailTheRun() throws IOException {
        Folder folder = new Folder(root).with("a.csv", "id\n1\nx\n3\n4\n");
        String flow = "steps:\n  - read: {file: a.csv, columns: {id: integer}}\n    %s\n  - write: {file: out/b.csv}\n";

        assertThat(folder.flow(flow.replace("%s", ""))
                        .command("run", "--keep-staging")
                        .exits(1)
                        .err())
                .contains(
                        "stopped at step read_1: rejected rows that no step reads: 1, such as a.csv line 3",
                        "give the step a max_rejects, or read them with from: read_1.rejects",
                        "preview --step read_1.rejects");
        assertThat(folder.flow(flow.replace("%s", "max_rejects: 24%"))
                        .command("run")
                        .exits(1)
                        .err())
                .contains("max_rejects of 24%");
        assertThat(folder.listing()).containsExactly("a.csv", "flow.yaml");
        assertThat(folder.flow(flow.replace("%s", "max_rejects: 25%"))
                        .command("run", "--json")
                        .exits(0)
                        .json()
                        .at("/steps/0/rejected")
                        .asInt())
                .isOne();
        assertThat(folder.text("out/b.csv")).isEqualTo("id\n1\n3\n4\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '´', textBlock = """
            file: b.csv ¦ UNREADABLE_FILE ¦ b.csv does not exist
            file: "x/*.csv" ¦ UNREADABLE_FILE ¦ x/*.csv matches no file
            file: empty.csv, columns: {id: integer} ¦ UNREADABLE_FILE ¦ empty.csv is empty
            file: a.csv, columns: {id: integer, nane: text} ¦ UNKNOWN_COLUMN ¦ did you mean "name"
            file: a.csv, columns: {x: integer} ¦ UNKNOWN_COLUMN ¦ header: false
            file: a.csv, columns: {twice: integer} ¦ AMBIGUOUS_NAME ¦ 2 columns named "twice"
            file: a.csv ¦ DUPLICATE_NAME ¦ two columns named "twice"
            file: both.csv ¦ BAD_VALUE ¦ set delimiter
            file: a.csv, format: parquet ¦ UNREADABLE_FILE ¦ cannot be read as Parquet
            file: plain.csv.gz ¦ UNREADABLE_FILE ¦ GZIP
            file: a.xlsx ¦ MISSING_KEY ¦ save the workbook as CSV
            file: a.csv, encoding: klingon ¦ BAD_VALUE ¦ the name of an encoding
            file: a.csv, date_format: DD/QQ/YYYY ¦ BAD_VALUE ¦ stands for nothing
            file: a.csv, widths: [1, 2], columns: {id: integer} ¦ BAD_VALUE ¦ 2 widths for 1 columns
            file: a.csv, incremental: id ¦ BAD_VALUE ¦ a setting of tables
            """)
    void aFileThatCannotBeReadIsAMistake(String settings, String code, String says) {
        Folder folder = new Folder(root)
                .with("a.csv", "id,name,twice,twice\n")
                .with("empty.csv", "")
                .with("plain.csv.gz", "id\n1\n")
                .with("both.csv", "a,b;c\nd,e;f\n")
                .reading(settings);

        assertThat(folder.command("validate").exits(2).err()).contains(code, says);
    }
}
