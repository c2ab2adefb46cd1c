package dev.steelyard.connector.h2;

import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;

/** Drops the staging tables of a database on disk, which do not go with their connection. */
final class H2Leftovers {
    private static final String MARK = "'Steelyard staging, session '";
    private static final String STAGES =
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE REMARKS LIKE " + MARK
                    + " || '%' AND ";
    private static final String OWN = "REMARKS = " + MARK + " || SESSION_ID()";

    /** Only an administrator sees which sessions are alive. */
    private static final String ABANDONED = "(" + OWN + " OR REMARKS NOT IN (SELECT " + MARK + """
             || S.SESSION_ID FROM INFORMATION_SCHEMA.SESSIONS S)
            AND EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.USERS WHERE USER_NAME = CURRENT_USER AND IS_ADMIN))
            """;

    private H2Leftovers() {}

    static void dropOwn(Session session, Dialect dialect, Catalog catalog) {
        drop(session, dialect, catalog, OWN);
    }

    static void dropAbandoned(Session session, Dialect dialect, Catalog catalog) {
        drop(session, dialect, catalog, ABANDONED);
    }

    private static void drop(Session session, Dialect dialect, Catalog catalog, String condition) {
        for (Row stage : session.query(STAGES + condition)) {
            if (catalog.mayCreateIn(stage.text("table_schema"))) {
                TableName table = new TableName(stage.text("table_schema"), stage.text("table_name"));
                session.execute("drop table if exists " + dialect.render(dialect.table(table)));
            }
        }
    }
}
