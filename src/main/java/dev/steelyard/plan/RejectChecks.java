package dev.steelyard.plan;

import dev.steelyard.algebra.Rejection;
import dev.steelyard.flow.FileRead;
import dev.steelyard.flow.RejectLimit;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Counts a step's rejected rows, and fails the run if the flow does not allow for so many. */
public final class RejectChecks {
    private static final String UNREAD = "rejected rows that no step reads";

    /**
     * Rows and their reasons for being rejected.
     *
     * @param rows a query or a table, as it can stand after FROM
     * @param reason the column that is NULL for a sound row
     * @param keys the user's name for each column that identifies a row, by its name in the query
     */
    record Judged(Site site, Step step, String rows, String reason, Map<String, String> keys) {}

    private RejectChecks() {}

    /** The step whose rejects nothing allows for, if that is why a task was refused with this message. */
    public static Optional<String> unreadIn(Task task, String message) {
        return task.purpose().startsWith(Assertions.PURPOSE) && message.startsWith(UNREAD)
                ? Optional.of(task.purpose().substring(Assertions.PURPOSE.length()))
                : Optional.empty();
    }

    static void count(Agenda.Slot slot, Judged judged, Task.Counter counter) {
        String query = "select count(*)\nfrom " + judged.rows() + " j\nwhere j." + judged.reason() + " is not null";
        slot.add(new Task.Count(
                judged.site(),
                "count the rows that step " + judged.step().id() + " objects to",
                query,
                new Task.Tally(judged.step().id(), counter)));
    }

    static void enforce(Agenda.Slot slot, Judged judged, Rejection rejection, Settings settings) {
        RejectLimit limit = rejection.limit();
        if (rejection.isTolerated() || settings.keepsOffenders()) {
            count(slot, judged, Task.Counter.REJECTED);
        }
        if ((rejection.read() && limit == null) || settings.keepsOffenders()) {
            return;
        }
        String allowed = limit == null
                ? "0"
                : limit.amount().toPlainString()
                        + (limit.percent() ? " * 0.01 * (select count(*) from " + judged.rows() + " a)" : "");
        Map<String, String> shown = new LinkedHashMap<>(judged.keys());
        // A file's reasons name their lines, and need no label.
        shown.put(judged.reason(), judged.step().operation() instanceof FileRead ? "" : "reason");
        String offenders = Layout.clause(
                        "select",
                        shown.keySet().stream().map(column -> "j." + column).toList()) + "\nfrom " + judged.rows()
                + " j\nwhere j." + judged.reason() + " is not null";
        String complaint = limit == null ? UNREAD : "rejected rows, past its max_rejects of " + limit;
        Assertions.atMost(allowed, slot, judged.site(), judged.step(), complaint, offenders, shown);
    }
}
