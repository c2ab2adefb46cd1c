package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("conformance")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExpressionSyntaxTest {
    private static final String ABOVE = "steps:\n- read: {connection: src, table: t}\n- derive:\n";
    private static final String BEFORE = "    e: ";

    private final Workspace workspace = new Workspace(Layout.H2_SAME);

    @BeforeAll
    void makeTheTable() {
        workspace.src().sql("""
                create table t("value" int, "year" int, "at" int, "rank" int, "end" int, "from" int, "date" date, w varchar);
                insert into t values (1, 2, 3, 4, 5, 6, '2024-01-01', 'abcdefg');
                """);
    }

    @AfterAll
    void close() {
        workspace.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            value + year + at + rank + end + from => 21
            case when end > 1 then end else value end => 5
            case value when 1 then end end + end => 10
            extract(year from date) + year(date) + year => 4050
            date + interval '1' year > date '2024-01-01' => true
            timestampadd(year, year, cast(date as date)) => 2026-01-01
            substring(w from year for at) => bcd
            rank between at and end => true
            not value in (end, at) => true
            VALUE /* end */ + "value" -- 'from => 2
            """)
    void reservedWordsAreColumnsWhereAnOperandBelongs(String expression, String expected) {
        Result result = derive(expression).command("preview", "--json").exits(0);
        assertThat(result.json().get(0).get("e").asText()).isEqualTo(expected);
    }

    /** The mistake is reported at the start of the last field. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            value + year + rnak => UNKNOWN_COLUMN => did you mean "rank" => rnak
            w || '😀é' || uper(w) => UNKNOWN_FUNCTION => did you mean "upper" => uper(w)
            value + :limit => UNKNOWN_PARAMETER => params => :limit
            value > 0 and w + 1 > 0 => TYPE_CLASH => cast( => w + 1
            value > 0 and date > '2023-02-30' => BAD_VALUE => 2024-01-31 => date >
            value + left(w) => BAD_EXPRESSION => it takes 2 => left
            value + sum(value) => BAD_EXPRESSION => compute: => sum
            value + year::text => BAD_EXPRESSION => cast(x as type) => ::
            date + interval '1 day' => BAD_EXPRESSION => interval '3' day => '1 day'
            value + cast(w as itneger) => UNKNOWN_TYPE => integer => cast
            value > 0 or w similar to 'a' => UNSUPPORTED => similar to => w similar
            """)
    void aMistakeIsReportedWhereItStands(String expression, String code, String says, String culprit) {
        Result result = derive(expression).command("validate", "--json").exits(2);
        assertThat(result.err()).contains(says);
        assertThat(result.json().get("errors")).hasSize(1);
        JsonNode mistake = result.json().get("errors").get(0);
        assertThat(mistake.get("code").asText()).isEqualTo(code);
        assertThat(mistake.get("line").asLong()).isEqualTo(ABOVE.lines().count() + 1);
        assertThat(mistake.get("column").asInt())
                .isEqualTo(BEFORE.length() + expression.codePointCount(0, expression.indexOf(culprit)) + 1);
    }

    private Workspace derive(String expression) {
        return workspace.flow(ABOVE + BEFORE + expression + "\n");
    }
}
