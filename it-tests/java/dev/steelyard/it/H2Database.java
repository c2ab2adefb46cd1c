package dev.steelyard.it;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.tools.RunScript;

/** An H2 database in memory, which lasts as long as the test's connection to it. */
final class H2Database extends Database {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private H2Database(String url) {
        super(url, "sa");
    }

    static Database empty() {
        return new H2Database("jdbc:h2:mem:workspace_" + COUNT.incrementAndGet());
    }

    @Override
    public Optional<String> runScript(Path file) {
        try {
            RunScript.execute(url(), user(), "", file.toString(), StandardCharsets.UTF_8, false);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e.getMessage());
        }
    }

    @Override
    String tablesQuery() {
        return "select table_name from information_schema.tables"
                + " where table_type <> 'VIEW' and table_schema not in ('INFORMATION_SCHEMA', 'PG_CATALOG')";
    }

    @Override
    void discard() {
        disconnect();
    }
}
