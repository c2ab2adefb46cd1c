package dev.steelyard.connector.h2;

import dev.steelyard.catalog.DataType;
import dev.steelyard.dialect.Dialect;
import java.util.Locale;
import java.util.regex.Pattern;

/** Gives H2's types their families. Tables and queries report them in the same terms. */
final class H2Types {
    /** What H2 reports for a text or a number whose size was not declared. */
    private static final int UNBOUNDED_TEXT = 1_000_000_000;

    private static final int UNBOUNDED_NUMBER = 100_000;
    private static final int MICROSECOND_DIGITS = 6;
    private static final Pattern ARRAY = Pattern.compile(".* ARRAY(\\[\\d+])?", Pattern.DOTALL);

    private H2Types() {}

    /** The scale of a time is the digits of its fraction. */
    static String family(String typeName, long precision, int scale) {
        String name = typeName.toUpperCase(Locale.ROOT);
        if (name.equals("ARRAY") || ARRAY.matcher(name).matches()) {
            return "array";
        }
        String fine = scale > MICROSECOND_DIGITS ? "fine-" : "";
        return switch (name.startsWith("ENUM") ? "ENUM" : name) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DECFLOAT", "REAL", "DATE", "UUID", "JSON" ->
                name.toLowerCase(Locale.ROOT);
            case "NUMERIC", "DECIMAL" -> precision > DataType.MAX_DIGITS ? "wide-numeric" : "numeric";
            case "DOUBLE PRECISION" -> "double";
            case "CHARACTER VARYING" -> "varchar";
            case "CHARACTER" -> "char";
            case "CHARACTER LARGE OBJECT", "ENUM", "VARCHAR_IGNORECASE" -> "textlike";
            case "TIME" -> fine + "time";
            case "TIMESTAMP" -> fine + "timestamp";
            case "TIMESTAMP WITH TIME ZONE" -> fine + "timestamptz";
            case "BINARY VARYING" -> "varbinary";
            case "BINARY", "BINARY LARGE OBJECT" -> "binarylike";
            default -> "other";
        };
    }

    static DataType type(Dialect dialect, String typeName, long precision, int scale) {
        boolean unbounded = precision >= UNBOUNDED_TEXT || typeName.startsWith("ENUM");
        return dialect.typeOf(family(typeName, precision, scale), unbounded ? 0 : (int) precision, scale);
    }

    /** The DDL for a column of a query, whose sizes JDBC reports apart from its type's name. */
    static String spelled(String typeName, int precision, int scale) {
        return switch (typeName) {
            case "NUMERIC", "DECIMAL" ->
                precision == UNBOUNDED_NUMBER && scale == 0
                        ? typeName
                        : typeName + "(" + precision + ", " + scale + ")";
            case "CHARACTER VARYING", "CHARACTER", "VARCHAR_IGNORECASE", "BINARY VARYING", "BINARY" ->
                precision == 0 || precision >= UNBOUNDED_TEXT ? typeName : typeName + "(" + precision + ")";
            case "TIME", "TIMESTAMP", "TIME WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE" ->
                typeName.replaceFirst("^\\w+", "$0(" + scale + ")");
            default -> typeName;
        };
    }
}
