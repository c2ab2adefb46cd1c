package dev.steelyard.plan;

import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Site;

/** Stands in for LOCK TABLE: a run that changes a table first changes that table's row in a table of turns. */
final class Turns {
    private static final String TABLE = "steelyard_state_turns";

    private Turns() {}

    /** A user who may not create the table of turns joins in once its schema's owner has run a load. */
    static boolean arePossible(Site site, TableName table) {
        return site.catalog().mayCreateIn(String.valueOf(table.schema())) || exist(site, table);
    }

    static void take(Agenda agenda, Site site, TableName table) {
        Holes holes = new Holes(site)
                .table("turns", new TableName(table.schema(), site.dialect().fold(TABLE)))
                .text("table_name", table.name());
        String purpose = "wait for other runs that change " + table;
        if (!exist(site, table)) {
            agenda.phase(Task.Phase.PREPARE).run("turns-open", holes, purpose);
        }
        agenda.phase(Task.Phase.PREPARE).run("turns-join", holes, purpose);
        agenda.phase(Task.Phase.BEGIN).run("turns-take", holes, purpose);
    }

    private static boolean exist(Site site, TableName table) {
        return site.catalog()
                .tables(String.valueOf(table.schema()))
                .contains(site.dialect().fold(TABLE));
    }
}
