package dev.steelyard.connector.generic;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Types the columns for which an untyped database has no declaration, by reading their values. */
final class ValueSurvey {
    /** Each can hold the values of those before it. */
    private static final List<DataType> WIDENING =
            List.of(DataType.BIGINT, DataType.DOUBLE, DataType.TEXT, DataType.of(Kind.BYTES));

    private ValueSurvey() {}

    /** The types of the columns at these positions. One with no values is text. */
    static Map<Integer, DataType> types(Session session, String query, Set<Integer> columns) {
        if (columns.isEmpty()) {
            return Map.of();
        }
        Map<Integer, Integer> widest = new HashMap<>();
        session.plain(statement -> {
            // As a subquery, it cannot change anything.
            try (ResultSet rows = statement.executeQuery("select * from (\n" + query + "\n) q")) {
                Set<Integer> open = new HashSet<>(columns);
                while (!open.isEmpty() && rows.next()) {
                    session.stopIfCancelled();
                    for (int column : open) {
                        Object value = rows.getObject(column + 1);
                        if (value != null) {
                            widest.merge(column, width(value), Math::max);
                        }
                    }
                    open.removeIf(column -> widest.getOrDefault(column, 0) >= WIDENING.indexOf(DataType.TEXT));
                }
                return widest;
            }
        });
        return columns.stream()
                .collect(Collectors.toMap(
                        column -> column,
                        column -> widest.containsKey(column) ? WIDENING.get(widest.get(column)) : DataType.TEXT));
    }

    private static int width(Object value) {
        return value instanceof Double ? 1 : value instanceof Number ? 0 : value instanceof byte[] ? 3 : 2;
    }
}
