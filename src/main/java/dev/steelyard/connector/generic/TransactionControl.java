package dev.steelyard.connector.generic;

import dev.steelyard.connector.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Carries out the templates' BEGIN, COMMIT and ROLLBACK through JDBC, since each database spells them in its own way. */
final class TransactionControl {
    private static final Map<String, Integer> BEGINNINGS = Map.of(
            "begin isolation level serializable", Connection.TRANSACTION_SERIALIZABLE,
            "begin isolation level repeatable read", Connection.TRANSACTION_REPEATABLE_READ,
            "begin isolation level read committed", Connection.TRANSACTION_READ_COMMITTED);

    private TransactionControl() {}

    /** False for any other statement. */
    static boolean carriesOut(String statement, Session session) {
        Integer level = BEGINNINGS.get(statement);
        if (level != null) {
            return session.run(connection -> begin(connection, level));
        }
        return (statement.equals("commit") || statement.equals("rollback"))
                && session.run(connection -> end(connection, statement.equals("commit")));
    }

    /** A level that the database lacks gives way to serializable, and then to its default. */
    private static boolean begin(Connection connection, int wanted) throws SQLException {
        if (connection.getMetaData().supportsTransactions()) {
            for (int level : List.of(wanted, Connection.TRANSACTION_SERIALIZABLE)) {
                if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
                    connection.setTransactionIsolation(level);
                    break;
                }
            }
            connection.setAutoCommit(false);
        }
        return true;
    }

    private static boolean end(Connection connection, boolean commit) throws SQLException {
        if (!connection.getAutoCommit()) {
            if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
            connection.setAutoCommit(true);
        }
        return true;
    }
}
