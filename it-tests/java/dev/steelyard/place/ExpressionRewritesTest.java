package dev.steelyard.place;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each flow gives a column x for the four rows of t, in the source of each product and in the engine. */
@Tag("placement")
class ExpressionRewritesTest {
    private static final String TABLES = """
            create table t(id int primary key, a int, b int, s varchar(9), u varchar(9));
            insert into t values (1, 6, 2, 'a', 'p'), (2, 4, 0, 'A', null), (3, null, 1, 'a ', 'q'), (4, 8, null, null, 'r')
            """;
    private static final String READ = "- {id: t, read: {connection: src, table: t}}\n";
    private static final Map<Layout, Workspace> LOADED = new EnumMap<>(Layout.class);

    @AfterAll
    static void discard() {
        LOADED.values().forEach(Workspace::close);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            iif(a > 6, 1, iif(b > 1, 2, iif(b = 0, 3, 4)))      ; case   ; 1 ; 2,3,4,1
            iif(a > 4, iif(b > 0, 1, 0), 0)                     ; case   ; 1 ; 1,0,0,0
            iif(a > 4, iif(b > 0, 1, 2), 0)                     ; case   ; 2 ; 1,0,0,2
            iif(b <> 0, iif(a / b > 1, 1, 0), 0)                ; case   ; 2 ; 1,0,0,0
            case when a > 4 then iif(b > 0, 1, 0) when id = 4 then 9 else 0 end ; case ; 2 ; 1,0,0,0
            concat(concat(s, '-'), concat(u, '!'))              ; coalesce ; 2 ; a-p!,A-!,a -q!,-r!
            concat(s || u, '!')                                 ; coalesce ; 1 ; ap!,!,a q!,!
            concat(s, '-') || (u || '!')                        ; coalesce ; 1 ; a-p!,NULL,a -q!,-r!
            """)
    void nestedCallsAreFlattenedWhereTheirValueStays(String expression, String word, int times, String expected) {
        String sql = check(READ + "- derive:\n    x: " + expression + "\n", expected);

        assertThat(sql.split("\\b" + word + "\\b", -1)).hasSize(times + 1);
    }

    @Test
    void aCostlyExpressionIsComputedOnce() {
        String sql = check(READ + """
                - derive:
                    x: iif(b > 0, substring(md5(s), 3, 2), '') || left(md5(s), 2)
                """, "c10c,7f,0299,NULL");

        assertThat(sql).containsOnlyOnce("md5(").contains("offset 0");
    }

    @Test
    void aCheapExpressionIsLeftInPlace() {
        assertThat(check(READ + "- derive: {x: (a + 1) * (a + 1)}\n", "49,25,NULL,81"))
                .doesNotContain("common");
    }

    @Test
    void anExpressionThatCanFailStaysUnderItsGuard() {
        String sql = check(READ + """
                - derive:
                    x: iif(b <> 0, left(md5(cast(a / b as varchar)), 1), '-') || iif(b <> 0, right(md5(cast(a / b as varchar)), 1), '-')
                """, "e3,--,NULL,--");

        assertThat(sql).doesNotContain("common");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            [[a, one], [b, two], [null, none]] ; ~~                       ; false ; one,NULL,NULL,NULL
            [[a, one], [A, null]]              ; , defaults: {x: u}       ; false ; one,NULL,q,r
            [[A, one], ['a ', two]]            ; , missing: drop          ; false ; one,two
            [[a, one], [a, two]]               ; , multiple: all, missing: drop ; true ; one,two
            [[a, one], [a, two]]               ; , multiple: last, order_by: x  ; true ; two,NULL,NULL,NULL
            [[a, one], [z, two], [z, three]]   ; ~~                       ; true  ; one,NULL,NULL,NULL
            [[a, 1], [b, 2], [c, 3], [d, 4], [e, 5], [f, 6], [g, 7], [h, 8], [i, 9]] ; ~~ ; true ; 1,NULL,NULL,NULL
            """)
    void aLookupInAFewUniqueKeysIsACase(String rows, String settings, boolean joins, String expected) {
        String sql = check(lookup(rows, settings), expected);

        assertThat(sql.contains(" join ") || sql.contains("\njoin ")).isEqualTo(joins);
    }

    @Test
    void aCaseStillRejectsAMissAndARepeatedKeyStillFails() {
        check(
                lookup("[[a, one], [A, null]]", ", missing: reject")
                        + "- {from: found.rejects, select: [id, {x: u}]}\n",
                "q,r");

        assertThat(run(Layout.SPLIT, lookup("[[a, one], [a, two]]", ""), "source")
                        .exits(1)
                        .err())
                .contains("more than one match");
    }

    @Test
    void inlineRowsWithTwoReadersNoLongerDrawTheirStreamOutOfTheSource() {
        String steps = lookup("[[a, one], [p, two]]", "")
                + "- {id: again, lookup: {with: codes, on: u = code, fetch: [{y: x}]}}\n- filter: x <> y\n";

        Result run = run(Layout.SPLIT, steps, "source").exits(0);

        assertThat(run.sites())
                .containsEntry("codes", "src")
                .containsEntry("found", "src")
                .containsEntry("again", "src");
        assertThat(run.rowsMoved()).isEqualTo(1);
        assertThat(run.out()).contains("is written into");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            id in (select b * 0 + 1 from t)   ; where exists     ; 1
            id not in (select id from t where b > 0) ; where not exists ; 2,4
            id not in (select b from t)       ; left join        ; ''
            """)
    void anInSubqueryIsASemiJoinButNotInHeedsNulls(String condition, String shape, String expected) {
        assertThat(check(READ + "- sql: select id, id as x from t where " + condition + "\n", expected))
                .contains(shape);
    }

    @Test
    void twoSumsAreNotMadeOneSinceEachSkipsItsOwnNulls() {
        check(READ + "- aggregate: {compute: {id: count(*), x: sum(a) + sum(b)}}\n", "21");
        check(READ + "- aggregate: {compute: {id: count(*), x: sum(a + b)}}\n", "12");
    }

    @Test
    void aListOfValuesIsNotMadeARemainderWhichHasNoEnds() {
        assertThat(check(READ + "- derive:\n    x: iif(a in (2, 4, 6), 1, 0)\n", "1,1,0,0"))
                .contains("in (2, 4, 6)");
    }

    private static String lookup(String rows, String settings) {
        return "- {id: codes, values: {columns: {code: text, x: text}, rows: " + rows + "}}\n" + READ
                + "- {id: found, lookup: {with: codes, on: s = code, fetch: [x]" + settings + "}}\n";
    }

    /** Checks x, in the order of id, and gives the SQL for PostgreSQL. */
    private static String check(String steps, String expected) {
        for (Layout layout : List.of(Layout.SPLIT, Layout.H2_TO_POSTGRESQL, Layout.MARIADB_TO_POSTGRESQL)) {
            for (String plan : layout == Layout.SPLIT ? List.of("source", "engine") : List.of("source")) {
                run(layout, steps, plan).exits(0);
                assertThat(workspace(layout)
                                .dw()
                                .rows("select x from answer order by id, x")
                                .lines()
                                .collect(Collectors.joining(",")))
                        .as("%s/%s", layout, plan)
                        .isEqualTo(expected);
            }
        }
        return workspace(Layout.SPLIT)
                .command("compile", "--plan", "source")
                .exits(0)
                .out();
    }

    private static Result run(Layout layout, String steps, String plan) {
        Workspace workspace = workspace(layout);
        workspace.dw().sql("drop table if exists answer");
        return workspace
                .flow("steps:\n" + steps + "- select: [id, x]\n- write: {connection: dw, table: answer, create: true}")
                .command("run", "--json", "--plan", plan);
    }

    private static Workspace workspace(Layout layout) {
        return LOADED.computeIfAbsent(layout, absent -> {
            Workspace workspace = new Workspace(layout);
            workspace.src().sql(TABLES);
            return workspace;
        });
    }
}
