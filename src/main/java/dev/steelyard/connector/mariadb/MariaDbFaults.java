package dev.steelyard.connector.mariadb;

import com.google.common.base.Throwables;
import dev.steelyard.connector.jdbc.Faults;
import dev.steelyard.site.SiteException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Map;
import java.util.Set;

/** Reads the server's errors, and the warnings that it gives where other databases fail. */
final class MariaDbFaults implements Faults {
    private static final int CHANGED_SINCE_SNAPSHOT = 1020;

    /** How a complaint from one of MySQL's templates, which cannot choose its code, asks for another try. */
    private static final String TRY_AGAIN = "try again: ";

    /** Too many connections, a shutdown, a lock, a deadlock, a table rebuilt under a snapshot, and a killed session. */
    private static final Set<Integer> PASSING_CODES =
            Set.of(CHANGED_SINCE_SNAPSHOT, 1040, 1053, 1203, 1205, 1213, 1226, 1412, 1927, 3058, 4031);

    /** Warnings that say nothing about values: deprecated syntax, advice on replication, and a plan that was given up. */
    private static final Set<Integer> HARMLESS = Set.of(1287, 1592, 1681, 1739, 1931, 3170, 4200);

    /** A warning has no SQL state: NULL in a NOT NULL column, a repeated key, no parent, a CHECK, and too long a value. */
    private static final Map<Integer, String> WARNING_STATES = Map.of(
            1048, "23000", 1263, "23000", 1062, "23000", 1452, "23000", 4025, "23000", 3819, "23000", 1265, "22001",
            1406, "22001");

    @Override
    public boolean isPassing(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        boolean unreachable = state.startsWith("08")
                && failure.getErrorCode() <= 0
                && Throwables.getCausalChain(failure).stream()
                        .noneMatch(cause -> cause instanceof UnknownHostException
                                || cause instanceof javax.net.ssl.SSLHandshakeException);
        return unreachable
                || plain(failure).contains("'" + TRY_AGAIN)
                || state.equals("40001")
                || PASSING_CODES.contains(failure.getErrorCode());
    }

    @Override
    public String message(SQLException failure) {
        if (failure.getErrorCode() == CHANGED_SINCE_SNAPSHOT) {
            return "another session changed a row that this run needs: " + plain(failure);
        }
        return plain(failure)
                // A syntax error quotes the rest of the statement, with any values in it.
                .replaceFirst(
                        "(?s)^You have an error in your SQL syntax.*? near '\\s*(\\w*).*", "syntax error at \"$1\"")
                .replaceFirst(
                        "(?s)^(BIGINT|DOUBLE|DECIMAL)( UNSIGNED)? value is out of range in .*",
                        "a number is out of range for its type")
                // The dialect's error() is a cast of this text.
                .replaceFirst("(?s)^Truncated incorrect INTEGER value: 'error\\(\\): (.*)'$", "$1")
                .replaceFirst(
                        "(?s)^Variable 'sql_notes' can't be set to the value of '(?:" + TRY_AGAIN + ")?(.*)'$", "$1")
                .replaceFirst("^Division by 0", "division by zero")
                .replaceFirst("^Data truncated for column", "the value is too long or not allowed for column")
                .replaceFirst("^Column set to default value; ", "")
                .replaceFirst(" at row \\d+$", "");
    }

    @Override
    public SiteException ofStatement(String site, SQLException failure) {
        String state = WARNING_STATES.getOrDefault(failure.getErrorCode(), String.valueOf(failure.getSQLState()));
        return new SiteException(
                site,
                isPassing(failure) ? SiteException.Fault.PASSING : SiteException.Fault.LASTING,
                message(failure),
                state,
                failure);
    }

    /** Fails if the last statement warned. It has then put NULL, zero or a part of a value in place of the value. */
    static void refuseWarnings(Connection connection) throws SQLException {
        for (SQLWarning warning = connection.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (!HARMLESS.contains(warning.getErrorCode())) {
                throw new SQLException(warning.getMessage(), "22000", warning.getErrorCode());
            }
        }
    }

    private static String plain(SQLException failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    }
}
