package dev.steelyard.connector.generic;

import com.google.common.base.Splitter;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.SiteException;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the entries that no dialect file gives: from the driver's metadata, and by the files' {@code probe} queries. */
final class Survey {
    private Survey() {}

    static Dialect complete(Dialect given, Session session) {
        Map<String, String> known = given.section("");
        Map<String, String> found = session.run(connection -> declared(connection.getMetaData()));
        given.section("probe.").forEach((key, choices) -> {
            if (!known.containsKey(key)) {
                choose(choices, session).ifPresent(value -> found.put(key, value));
            }
        });
        return given.over(found);
    }

    private static Map<String, String> declared(DatabaseMetaData database) throws SQLException {
        int longest = database.getMaxColumnNameLength();
        boolean rollsBackDdl = database.supportsDataDefinitionAndDataManipulationTransactions()
                && !database.dataDefinitionCausesTransactionCommit();
        return new HashMap<>(Map.of(
                "title",
                database.getDatabaseProductName(),
                // Where names stand in backticks, a backslash in a string is an escape.
                "jooq",
                "`".equals(database.getIdentifierQuoteString()) ? "MYSQL" : "DEFAULT",
                "identifier.case",
                database.storesUpperCaseIdentifiers() ? "upper" : "lower",
                "identifier.max-bytes",
                String.valueOf(longest > 0 ? longest : 128),
                "can.roll-back",
                String.valueOf(database.supportsTransactions()),
                "can.transactional-ddl",
                String.valueOf(rollsBackDdl)));
    }

    private static Optional<String> choose(String choices, Session session) {
        return Splitter.on(';')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(choices)
                .map(choice -> Splitter.on(" if ").limit(2).trimResults().splitToList(choice))
                .filter(parts -> parts.size() == 1 || holds(parts.get(1), session))
                .map(parts -> parts.get(0))
                .findFirst();
    }

    /** A query holds if it runs and gives a row. */
    private static boolean holds(String query, Session session) {
        try {
            return session.plain(statement -> {
                try (ResultSet result = statement.executeQuery(query)) {
                    return result.next();
                }
            });
        } catch (SiteException e) {
            if (e.fault() == SiteException.Fault.PASSING) {
                throw e;
            }
            return false;
        }
    }
}
