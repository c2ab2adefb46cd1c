package dev.steelyard.generic;

import dev.steelyard.it.DriverDatabase;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import org.junit.jupiter.api.AfterEach;

/** A workspace whose connection lite is an SQLite file, and whose connection h2 is an H2 database. */
abstract class OnSqlite {
    final Workspace workspace = new Workspace(Layout.H2_SAME);
    final DriverDatabase lite = DriverDatabase.sqlite(workspace.path("lite.db"));

    OnSqlite() {
        connections("");
    }

    /** The lines follow the settings of lite. */
    final void connections(String more) {
        workspace.write(
                "connections.yaml",
                "h2: {url: '%s', user: sa}\n".formatted(workspace.dw().url()) + lite.connection("lite") + more);
    }

    Result run(String steps, String... options) {
        return workspace.flow("steps:\n" + steps.indent(2)).command("run", options);
    }

    @AfterEach
    void close() {
        workspace.close();
    }
}
