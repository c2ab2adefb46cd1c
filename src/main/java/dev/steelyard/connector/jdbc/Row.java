package dev.steelyard.connector.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of a catalog query, by the lower-case labels of its columns. A NULL is read as empty, zero or false. */
public final class Row {
    private final Map<String, Object> values = new HashMap<>();

    Row(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            Object value = result.getObject(column);
            if (value != null) {
                values.put(
                        columns.getColumnLabel(column).toLowerCase(Locale.ROOT),
                        value instanceof java.sql.Array array ? array.getArray() : value);
            }
        }
    }

    public String text(String label) {
        return values.getOrDefault(label, "").toString();
    }

    public @Nullable String textOrNull(String label) {
        return values.containsKey(label) ? text(label) : null;
    }

    public List<String> texts(String label) {
        return Arrays.stream((Object[]) values.getOrDefault(label, new Object[0]))
                .map(Object::toString)
                .toList();
    }

    public Number number(String label) {
        return (Number) values.getOrDefault(label, 0);
    }

    public boolean is(String label) {
        return Boolean.TRUE.equals(values.get(label));
    }
}
