package dev.steelyard.plan;

import dev.steelyard.catalog.DataType;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns "this query has no rows" into a statement that fails, so that a run and a script check it in the same way. */
final class Assertions {
    static final String PURPOSE = "pass the check of step ";

    private static final int KEYS_SHOWN = 5;

    private Assertions() {}

    /** The query's columns are the keys: the user's name for each, by its name in the query. */
    static void noRows(
            Agenda.Slot slot, Site site, Step step, String complaint, String query, Map<String, String> keys) {
        atMost("0", slot, site, step, complaint, query, keys);
    }

    static void atMost(
            String allowed,
            Agenda.Slot slot,
            Site site,
            Step step,
            String complaint,
            String query,
            Map<String, String> keys) {
        Dialect dialect = site.dialect();
        String text = dialect.typeName(DataType.TEXT);
        List<String> pieces = new ArrayList<>();
        keys.forEach((column, label) -> pieces.add(dialect.syntax()
                .concat(
                        dialect.string((pieces.isEmpty() ? "" : ", ") + (label.isEmpty() ? "" : label + " = "))
                                .text(),
                        "coalesce(cast(o." + column + " as " + text + "), 'NULL')")));
        Holes holes = new Holes(site)
                .text("complaint", complaint + ": ")
                .sql("key", pieces.stream().reduce(dialect.syntax()::concat).orElse("''"))
                .sql("shown", String.valueOf(KEYS_SHOWN))
                .sql("allowed", allowed)
                .nested("offenders", query);
        holes.nested("message", holes.one("offence"));
        slot.run("assert", holes, PURPOSE + step.id());
    }
}
