package dev.steelyard.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("load")
class FailedLoadTest {
    @ParameterizedTest
    @EnumSource(names = {"SAME", "SPLIT", "H2_SAME", "MARIADB_SAME", "POSTGRESQL_TO_MARIADB"})
    void keptRowsAreFoundByThePrintedQuery(Layout layout) {
        try (Workspace workspace = new Workspace(layout)) {
            workspace.src().sql("create table t(id int, qty int); insert into t values (1, 5), (4711, -1), (4712, -2)");
            workspace
                    .dw()
                    .sql("create table stock(id int primary key, qty int constraint qty_is_positive check (qty > 0))");
            List<String> tables = workspace.dw().tables();
            workspace.flow("""
                    steps:
                      - read: {connection: src, table: t}
                      - {id: restock, write: {connection: dw, table: stock}}
                    """);

            assertThat(workspace.command("run").exits(1).err())
                    .containsIgnoringCase("qty_is_positive")
                    .contains("restock", ": 2, such as", "4711", "4712");
            assertThat(workspace.dw().tables()).isEqualTo(tables);

            List<String> printed = workspace
                    .command("run", "--keep-staging")
                    .exits(1)
                    .err()
                    .lines()
                    .filter(line -> line.matches("  (select|drop) .*;"))
                    .toList();
            assertThat(printed).hasSize(2);
            assertThat(workspace.dw().rows(printed.get(0)).lines())
                    .hasSize(2)
                    .allMatch(row -> row.matches("(?i)471[12]\\|.*qty_is_positive"));
            assertThat(workspace.dw().rows("select count(*) from stock")).isEqualTo("0\n");
            workspace.dw().sql(printed.get(1));
            assertThat(workspace.dw().tables()).isEqualTo(tables);
        }
    }
}
