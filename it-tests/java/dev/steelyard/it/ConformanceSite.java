package dev.steelyard.it;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;

/** A folder whose connection src reaches the database under test, and a way to run one statement there. */
record ConformanceSite(Workspace workspace, Consumer<String> sql) {
    static ConformanceSite in(Layout layout) {
        Workspace workspace = new Workspace(layout);
        return new ConformanceSite(workspace, workspace.src()::sql);
    }

    /** A database of any kind, through its driver's jar and a dialect file. */
    static ConformanceSite through(Function<Workspace, DriverDatabase> reach, Path dialect) {
        Workspace workspace = new Workspace(Layout.H2_SAME);
        DriverDatabase database = reach.apply(workspace);
        workspace.write(
                "connections.yaml", database.connection("src") + "  dialect: '" + dialect.toAbsolutePath() + "'\n");
        return new ConformanceSite(workspace, database::sql);
    }

    void close() {
        workspace.close();
    }
}
