package dev.steelyard.connector.postgresql;

import com.google.common.base.Strings;
import dev.steelyard.connector.jdbc.Faults;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads the server's errors by their fields, since their whole text holds rows and statements. */
final class PostgresFaults implements Faults {
    private static final Set<String> PASSING_STATES = Set.of(
            "08000", "08001", "08003", "08006", "08007", // The connection could not be made, or was lost.
            "40001", "40P01", "55P03", // A serialization failure, a deadlock, a lock timeout.
            "53300", "57P01", "57P02", "57P03", // The server is full, stopping or starting.
            "25P03", "57P05"); // It ended an idle session.
    /** Unique, foreign and exclusion keys. The detail of other violations is the whole row. */
    private static final Set<String> KEY_STATES = Set.of("23505", "23503", "23P01", "23001");

    /** The dialect spells {@code error('message')} as a cast that fails. */
    private static final Pattern RAISED = Pattern.compile("(?s)error\\(\\): (.*) :error\\(\\)");

    private static final Pattern COPIED_COLUMN =
            Pattern.compile("^COPY .*?, line \\d+, column ([^:\\n]+)", Pattern.MULTILINE);

    @Override
    public boolean isPassing(SQLException failure) {
        return PASSING_STATES.contains(Strings.nullToEmpty(serverCause(failure).getSQLState()))
                && !(failure.getCause() instanceof UnknownHostException);
    }

    @Override
    public String message(SQLException failure) {
        if (failure.getCause() instanceof UnknownHostException unknown) {
            return "there is no host \"" + unknown.getMessage() + "\"";
        }
        ServerErrorMessage error =
                serverCause(failure) instanceof PSQLException known ? known.getServerErrorMessage() : null;
        if (error == null) {
            return firstLine(failure.getMessage());
        }
        Matcher raised = RAISED.matcher(Strings.nullToEmpty(error.getMessage()));
        if (raised.find()) {
            return raised.group(1);
        }
        String message = firstLine(error.getMessage());
        Matcher column = COPIED_COLUMN.matcher(Strings.nullToEmpty(error.getWhere()));
        if (column.find()) {
            message += " in column \"" + column.group(1) + "\"";
        }
        boolean namesKey = error.getDetail() != null && KEY_STATES.contains(Strings.nullToEmpty(error.getSQLState()));
        return namesKey ? message + "\n" + firstLine(error.getDetail()) : message;
    }

    /** During a COPY the driver may wrap what the server said in a failure of its own. */
    private static SQLException serverCause(SQLException failure) {
        return failure.getCause() instanceof PSQLException cause && cause.getServerErrorMessage() != null
                ? cause
                : failure;
    }

    private static String firstLine(@Nullable String text) {
        return Strings.nullToEmpty(text).lines().findFirst().orElse("the server gave no reason");
    }
}
