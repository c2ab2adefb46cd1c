package dev.steelyard.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.dialect.SqlText;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks PostgreSQL how it would run each statement of a load whose keys may be NULL, and that has no index to help it. */
@Tag("load")
class KeyedJoinsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "write: {connection: dw, table: known, mode: merge, keys: [a, b], delete_missing: true}",
                "dimension: {connection: dw, table: known, keys: [a, b], surrogate: sk, history: [v], valid_from: since, valid_to: until, close_missing: true}"
            })
    void nullableKeysAreHashedOrMerged(String step) throws SQLException {
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            workspace.dw().sql("""
                    create table batch as select nullif(i, 7) a, 'k' || i b, i % 3 v from generate_series(1, 6000) i;
                    create table known as select i sk, nullif(i, 7) a, 'k' || i b, i % 2 v, date '2020-01-01' since, null::date until
                    from generate_series(2000, 9000) i;
                    analyze
                    """);
            workspace.flow("steps:\n  - read: {connection: src, table: batch}\n  - " + step + "\n");
            String script = workspace.command("compile").exits(0).out().replaceFirst("(?m)^\\\\set.*", "");

            StringBuilder plans = new StringBuilder();
            try (Connection connection = workspace.dw().connect();
                    Statement statement = connection.createStatement()) {
                for (String sql : SqlText.statements(script)) {
                    if (sql.matches("(?s)(update|delete|insert|create unlogged table \\S+ as)\\s.*")) {
                        try (ResultSet plan = statement.executeQuery("explain " + sql)) {
                            while (plan.next()) {
                                plans.append(plan.getString(1)).append('\n');
                            }
                        }
                    }
                    statement.execute(sql);
                }
            }
            assertThat(plans).containsPattern("(Hash|Merge) .*Join").doesNotContain("Nested Loop", "SubPlan");
        }
    }
}
