package dev.steelyard.connector.generic;

import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Standard SQL cannot raise an error, so a check is a query whose rows are the failure. The name of its first column says
 * so, and that column holds the message. A third and a fourth give each row's key, and how many rows are allowed.
 */
final class FailedChecks {
    private static final String FAILURE = "steelyard_failure";
    private static final String CONFLICT = "steelyard_conflict";
    private static final int KEYS_SHOWN = 5;

    private FailedChecks() {}

    /** Reads any other query to its end, since it may do its work as it is read. */
    static void raise(ResultSet result, Session session) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        String label = width == 0 ? "" : result.getMetaData().getColumnLabel(1).toLowerCase(Locale.ROOT);
        boolean isCheck = label.equals(FAILURE) || label.equals(CONFLICT);
        boolean hasKeys = isCheck && width == 4;
        String message = "";
        double allowed = 0;
        long count = 0;
        TreeSet<String> keys = new TreeSet<>();
        for (; result.next(); count++) {
            session.stopIfCancelled();
            message = isCheck ? result.getString(1) : message;
            if (hasKeys) {
                keys.add(Objects.requireNonNullElse(result.getString(3), ""));
                allowed = result.getDouble(4);
            }
            if (keys.size() > KEYS_SHOWN) {
                keys.pollLast();
            }
        }
        if (isCheck && count > allowed) {
            throw new SiteException(
                    session.site(),
                    label.equals(CONFLICT) ? Fault.PASSING : Fault.LASTING,
                    hasKeys ? message + count + ", such as " + String.join("; ", keys) : message,
                    label.equals(CONFLICT) ? "40001" : "45000",
                    null);
        }
    }
}
