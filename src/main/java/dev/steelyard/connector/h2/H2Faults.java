package dev.steelyard.connector.h2;

import dev.steelyard.connector.jdbc.Faults;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;

/** Rewords the errors in which H2 quotes a statement or a row. */
final class H2Faults implements Faults {
    private static final Set<Integer> PASSING_CODES = Set.of(
            ErrorCode.CONNECTION_BROKEN_1,
            ErrorCode.DATABASE_ALREADY_OPEN_1,
            ErrorCode.DATABASE_IS_CLOSED,
            ErrorCode.DATABASE_CALLED_AT_SHUTDOWN,
            ErrorCode.DATABASE_IS_IN_EXCLUSIVE_MODE,
            ErrorCode.OBJECT_CLOSED,
            ErrorCode.LOCK_TIMEOUT_1,
            ErrorCode.DEADLOCK_1,
            ErrorCode.ROW_NOT_FOUND_IN_PRIMARY_INDEX, // Two sessions made the same GRANT at once.
            ErrorCode.CONCURRENT_UPDATE_1);

    private record Rewording(Pattern original, String plain) {
        Rewording(String original, String plain) {
            this(Pattern.compile(original), plain);
        }
    }

    private static final List<Rewording> REWORDINGS = List.of(
            new Rewording(
                    "Unique index or primary key violation: \"(.*?)\\(([^()]*)\\) VALUES \\( (?:/\\* key:-?\\d+ \\*/ )?(.*)\\)\"",
                    "duplicate key violates $1\nKey ($2)=($3) already exists"),
            // For a primary key of one integer, H2 lists the whole row after the key.
            new Rewording(
                    "Unique index or primary key violation: \"(.*?)\\(([^()]*)\\) \\( /\\* key:(-?\\d+) .*",
                    "duplicate key violates $1\nKey ($2)=($3) already exists"),
            new Rewording("Unique index or primary key violation: \"([^(]*).*", "duplicate key violates $1"),
            new Rewording("(Value too long for column \".*?\"): \".*", "$1"),
            new Rewording(
                    "Data conversion error converting \".* \\([^()]*: \"(\".*?\")\" .*",
                    "Data conversion error in column $1"),
            new Rewording("Syntax error in SQL statement .*?\\[\\*]\\s*(\\w+).*", "Syntax error at \"$1\""),
            new Rewording("Syntax error in SQL statement .*", "Syntax error"),
            new Rewording("(Deadlock detected\\. The current transaction was rolled back)\\..*", "$1"),
            new Rewording("(Database may be already in use: \".*?\")\\. Possible.*", "$1"),
            new Rewording("(.*?); SQL statement:.*", "$1"));

    @Override
    public boolean isPassing(SQLException failure) {
        // A serialization failure that a statement signals itself has no code of H2's.
        boolean passing = PASSING_CODES.contains(failure.getErrorCode()) || "40001".equals(failure.getSQLState());
        return passing && !(failure.getCause() instanceof UnknownHostException);
    }

    @Override
    public String message(SQLException failure) {
        SQLException first = failure instanceof JdbcException
                ? failure
                : Objects.requireNonNullElse(failure.getNextException(), failure);
        String whole =
                String.valueOf(first instanceof JdbcException known ? known.getOriginalMessage() : first.getMessage());
        // H2 puts a translation for the JVM's locale on a line before the English.
        String english = whole.substring(whole.lastIndexOf('\n') + 1);
        for (Rewording rewording : REWORDINGS) {
            Matcher original = rewording.original().matcher(english);
            if (original.matches()) {
                return original.replaceFirst(rewording.plain()).replaceAll(" NULLS (FIRST|LAST)", "");
            }
        }
        return english;
    }
}
