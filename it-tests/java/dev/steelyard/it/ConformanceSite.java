package dev.steelyard.it;

import java.util.function.Consumer;

/** A folder whose connection src reaches the database under test, and a way to run one statement there. */
record ConformanceSite(Workspace workspace, Consumer<String> sql) {
    static ConformanceSite in(Layout layout) {
        Workspace workspace = new Workspace(layout);
        return new ConformanceSite(workspace, workspace.src()::sql);
    }

    void close() {
        workspace.close();
    }
}
