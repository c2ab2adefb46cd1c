package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("steps")
class RouteAndSplitTest {
    private static final String ROUTED = """
            steps:
              - read: {connection: src, table: t}
              - {id: lanes, route: {big: qty > 10, some: qty > 0}}
            """;

    private final Workspace workspace = new Workspace(Layout.SPLIT);

    @BeforeEach
    void fill() {
        workspace
                .src()
                .sql(
                        "create table t(id int, qty int, size double precision); insert into t values (1, 50, 0.5), (2, 5, 2), (3, 0, null), (4, null, 1)");
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @Test
    void outputsThatNoStepReadsAreCounted() {
        workspace.flow(ROUTED + "  - {from: lanes.big, write: {connection: dw, table: big, create: true}}");

        assertThat(workspace
                        .command("run", "--json")
                        .exits(0)
                        .json()
                        .get("dropped")
                        .toString())
                .isEqualTo("[{\"output\":\"lanes.default\",\"rows\":2},{\"output\":\"lanes.some\",\"rows\":2}]");
        assertThat(workspace.command("run").exits(0).out()).containsPattern("lanes.default +2");
        assertThat(workspace.dw().rows("select id from big")).isEqualTo("1\n1\n");
    }

    @Test
    void anOutputCanBePreviewed() {
        Result preview = workspace
                .flow(ROUTED)
                .command("preview", "--step", "lanes.default", "--json")
                .exits(0);

        assertThat(preview.json().findValuesAsText("id")).containsExactlyInAnyOrder("3", "4");
    }

    @Test
    void theStepBelowARouteMustNameAnOutput() {
        assertThat(workspace
                        .flow(ROUTED + "  - select: [id]")
                        .command("validate")
                        .exits(2)
                        .err())
                .contains(
                        "reads the route \"lanes\", but none of its outputs",
                        "lanes.big or lanes.some or lanes.default");
    }

    @Test
    void onlyTheCallThatADatabaseLacksStaysOutOfIt() {
        workspace.flow("""
                steps:
                  - read: {connection: src, table: t}
                  - id: labels
                    derive:
                      next: id + 100
                      label: upper(cast(size * 3 as varchar) || 'x')
                  - select: [next, label]
                  - write: {connection: dw, table: labels, create: true}
                """);

        Result run = workspace.command("run", "--plan", "full", "--json").exits(0);

        assertThat(run.sites().get("labels")).isEqualTo("src+engine+dw");
        assertThat(workspace.dw().rows("select * from labels order by 1"))
                .isEqualTo("101|1.5X\n102|6X\n103|NULL\n104|3X\n");
    }

    @Test
    void aCallThatCanFailKeepsItsCondition() {
        workspace.flow("""
                steps:
                  - read: {connection: src, table: t}
                  - derive:
                      label: case when qty <> 0 then cast(size / qty as varchar) end
                  - select: [id, label]
                  - write: {connection: dw, table: labels, create: true}
                """);
        workspace.src().sql("update t set size = 1 where id = 3");

        workspace.command("run", "--plan", "full").exits(0);

        assertThat(workspace.dw().rows("select * from labels order by 1")).isEqualTo("1|0.01\n2|0.4\n3|NULL\n4|NULL\n");
    }
}
