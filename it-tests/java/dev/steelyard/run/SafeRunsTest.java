package dev.steelyard.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a run needs from its databases, and what it leaves in them. */
@Tag("safety")
class SafeRunsTest {
    private static final String FLOW = """
            steps:
              - read: {connection: src, table: item}
              - id: doubled
                derive: {n: n + n}
              - write: {connection: dw, table: result, mode: replace}
            """;
    private static final String OLD = "9|9\n";
    private static final String NEW = "1|6\n2|8\n";

    private static Workspace filled(Layout layout) {
        Workspace workspace = new Workspace(layout).flow(FLOW);
        workspace.src().sql("create table item (id int primary key, n int); insert into item values (1, 3), (2, 4)");
        workspace.dw().sql("create table result (id int primary key, n int); insert into result values (9, 9)");
        return workspace;
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_SPLIT"})
    void aSourceNeedsOnlySelectAndATargetNeedNotCreateTables(Layout layout) {
        try (Workspace workspace = filled(layout)) {
            workspace.src().sql("create user safe_reader password 'r'; grant select on item to safe_reader");
            workspace
                    .dw()
                    .sql("create user safe_writer password 'w'; grant select, insert, delete on result to safe_writer");
            workspace.write("connections.yaml", """
                    src: {url: '%s', user: safe_reader, password: r}
                    dw: {url: '%s', user: safe_writer, password: w}
                    """.formatted(
                            workspace.src().url(), workspace.dw().url()));

            for (PlanKind plan : PlanKind.values()) {
                workspace.dw().sql("update result set n = 0");
                workspace.command("run", "--plan", plan.label()).exits(0);
                assertThat(result(workspace)).as(plan.label()).isEqualTo(NEW);
            }
            workspace.command("compare").exits(0);
            assertOnlyTheUsersTables(workspace);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "H2_SPLIT"})
    void stagingGoesToTheSchemaThatIsSet(Layout layout) {
        try (Workspace workspace = filled(layout)) {
            String connections = "src: {url: '%s', user: %s}\ndw: {url: '%s', user: %2$s, staging_schema: scratch}";
            workspace.write(
                    "connections.yaml",
                    connections.formatted(
                            workspace.src().url(),
                            workspace.src().user(),
                            workspace.dw().url()));
            assertThat(workspace.command("run", "--plan=target").exits(2).err())
                    .contains("connections.yaml:2:", "scratch");
            workspace.dw().sql("create schema scratch");

            assertThat(workspace.command("compile", "--plan=target").exits(0).out())
                    .containsPattern("(?i)create [a-z ]+ table \"?scratch\"?\\.\"?steelyard_")
                    .doesNotContainPattern("(?i)public\"?\\.\"?steelyard_(?!state)");
            workspace.command("run", "--plan=target").exits(0);

            assertThat(result(workspace)).isEqualTo(NEW);
            assertOnlyTheUsersTables(workspace);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFailedRunLeavesEveryDatabaseAsItWas(Layout layout) {
        try (Workspace workspace = filled(layout)) {
            workspace.flow(FLOW + """
                      - write: {connection: dw, table: fresh, create: true}
                      - write: {connection: src, table: item, mode: replace}
                      - derive: {n: n / (id - 2)}
                      - write: {connection: src, table: fresh_too, create: true}
                    """);

            for (String plan : List.of("engine", "target", "full")) {
                assertThat(workspace.command("run", "--plan", plan).exits(1).err())
                        .containsIgnoringCase("zero")
                        .contains("No target was changed.");

                assertThat(result(workspace)).isEqualTo(OLD);
                assertThat(workspace.src().rows("select * from item order by id"))
                        .isEqualTo("1|3\n2|4\n");
                assertOnlyTheUsersTables(workspace);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAME", "H2_SPLIT", "MARIADB_SAME"})
    void compareCatchesAWrongDialectEntryAndChangesNothing(Layout layout) {
        try (Workspace workspace = filled(layout)) {
            workspace.flow(FLOW + "  - write: {connection: dw, table: fresh, create: true}");
            Path wrong = workspace.write(
                    "wrong/" + layout.source().label() + ".properties", "function.add(fixed,fixed) = {0} - {1}");
            String dialects = "--dialects=" + wrong.getParent();

            assertThat(workspace.command("compare").exits(0).out()).contains("The plans agree on all 4 rows.");
            assertThat(workspace.command("compare", dialects).exits(3).out())
                    .contains("In write_3, balanced has 2 rows that engine lacks");
            JsonNode json =
                    workspace.command("compare", dialects, "--json").exits(3).json();

            assertThat(json.get("same_rows").asBoolean()).isFalse();
            assertThat(json.at("/differences/0/examples/0").valueStream().map(JsonNode::asText))
                    .startsWith("1", "0");
            assertThat(result(workspace)).isEqualTo(OLD);
            assertOnlyTheUsersTables(workspace);
        }
    }

    private static String result(Workspace workspace) {
        return workspace.dw().rows("select * from result order by id");
    }

    private static void assertOnlyTheUsersTables(Workspace workspace) {
        assertThat(workspace.databases().stream().flatMap(database -> database.tables().stream()))
                .containsExactlyInAnyOrder("item", "result");
    }
}
