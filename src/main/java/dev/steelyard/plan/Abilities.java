package dev.steelyard.plan;

import dev.steelyard.catalog.Column;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.dialect.Capability;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a table change from starting on a database that is not known to carry it out rightly. */
final class Abilities {
    private Abilities() {}

    static void requireTransactions(Target target) {
        if (!target.dialect.can(Capability.ROLL_BACK)) {
            throw refusal(target, "its driver has no transactions, so a failed load could not be undone", null);
        }
    }

    /** The columns are those by which rows are matched, or placed in time. */
    static void requireJudging(Target target, List<Column> matched) {
        if (!target.dialect.can(Capability.JUDGE_ROWS)) {
            throw refusal(
                    target,
                    "its rows must be matched or checked there, and " + target.dialect.title()
                            + " is not known to have the SQL and the exact text comparison that this needs",
                    "append and replace work without keys, rejects or a dry run; docs/other-databases.md says how a"
                            + " dialect file grants more");
        }
        Map<String, String> forms = target.dialect.section("form.");
        for (Column column : matched) {
            String form = forms.get(column.family());
            if (form != null) {
                // Stored as '2024-01-31T08:00:00', a key would not match '2024-01-31 08:00:00', and be added again.
                String stored = target.of("t", column);
                Assertions.noRows(
                        target.slot,
                        target.site,
                        target.change.step(),
                        "values of " + column.name() + " that are not stored in the form in which a " + column.type()
                                + " is written, and so cannot be matched",
                        "select " + stored + " as key_0\nfrom " + target.table() + " t\nwhere " + stored
                                + " is not null and not (" + form.replace("{0}", stored) + ")",
                        Map.of("key_0", column.name()));
            }
        }
    }

    private static InvalidFlowException refusal(Target target, String reason, @Nullable String hint) {
        Step step = target.change.step();
        return new InvalidFlowException(
                step.span(),
                Code.UNSUPPORTED,
                "step \"" + step.id() + "\" cannot load " + target.site.name() + ": " + reason,
                hint);
    }
}
