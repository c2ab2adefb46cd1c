package dev.steelyard.it;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Rows as psql prints them, from either database: | between columns, NULL, t and f, and floats in plain digits. */
final class RowText {
    private RowText() {}

    static String of(ResultSet rows) throws SQLException {
        StringBuilder text = new StringBuilder();
        while (rows.next()) {
            StringJoiner line = new StringJoiner("|", "", "\n");
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                line.add(value(rows, column));
            }
            text.append(line);
        }
        return text.toString();
    }

    private static String value(ResultSet rows, int column) throws SQLException {
        Object value = rows.getObject(column);
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Boolean truth) {
            return truth ? "t" : "f";
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if ((value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue())) {
            return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
        }
        if (value instanceof byte[] bytes
                && !rows.getMetaData().getColumnTypeName(column).equals("JSON")) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return rows.getString(column);
    }
}
