package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Journal;
import dev.steelyard.site.SiteException;
import java.util.List;

/** Tidies up after runs that failed or were killed. One that is alive holds a named lock, which goes with its connection. */
record MariaDbRepair(Session session, Dialect dialect, Catalog catalog) {
    private static final String ABANDONED =
            " where session_id = connection_id() or is_free_lock(concat('steelyard session ', session_id))";

    private static final String STAGES = """
            select table_schema, table_name from information_schema.tables
            where table_name like 'steelyard%' and table_comment = 'Steelyard staging'
            """;

    /** Each statement of the journal can be run twice. */
    void restoreIndexes() {
        String home = catalog.searchPath().get(0);
        List<String> tables = catalog.tables(home);
        if (!tables.contains(Journal.TABLE) || !catalog.mayCreateIn(home)) {
            return;
        }
        List<Row> entries = session.query(
                "select * from " + Journal.TABLE + ABANDONED + " order by table_name, definition_name, place");
        if (entries.stream().anyMatch(entry -> entry.number("format_version").intValue() != Journal.FORMAT_VERSION)) {
            throw new SiteException(
                    session.site(),
                    SiteException.Fault.LASTING,
                    Journal.TABLE
                            + " was written by a later release of Steelyard, which must be the one to repair from it",
                    null,
                    null);
        }
        for (Row entry : entries) {
            if (tables.contains(entry.text("table_name"))) {
                session.execute(entry.text("statement"));
            }
            session.queries(
                    "delete from " + Journal.TABLE + " where table_name = ? and definition_name = ? and place = ?",
                    entry.text("table_name"),
                    entry.text("definition_name"),
                    entry.text("place"));
        }
    }

    /** Drops the ordinary staging tables of this connection, and of those that are gone. */
    void dropStages() {
        for (Row stage : session.query(STAGES)) {
            String table =
                    dialect.render(dialect.table(new TableName(stage.text("table_schema"), stage.text("table_name"))));
            String isOurs =
                    "select 1 where coalesce(is_used_lock(concat('steelyard ', left(sha2(?, 256), 32))), connection_id()) = connection_id()";
            if (catalog.mayCreateIn(stage.text("table_schema"))
                    && !session.query(isOurs, table).isEmpty()) {
                session.execute("drop table if exists " + table);
            }
        }
    }
}
