package dev.steelyard.connector.duckdb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.connector.jdbc.ValueReader;
import dev.steelyard.site.RowSink;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the values that DuckDB holds in a form of its own, or that its driver would change. */
final class EngineValues implements ValueReader.Chooser {
    private static final long MICROSECONDS_PER_DAY = 86_400_000_000L;

    private static final Set<Kind> TEXT_KINDS = Set.of(Kind.TEXT, Kind.ARRAY, Kind.OTHER, Kind.NULL, Kind.NUMERIC);

    private final Session session;

    EngineValues(Session session) {
        this.session = session;
    }

    /** The driver takes five times as long to make a String as to hand over its bytes, which are all that a sink wants. */
    static String withTextAsBytes(String query, List<Field> fields) {
        List<String> names = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Field field : fields) {
            String name = "c" + names.size();
            names.add(name);
            values.add(TEXT_KINDS.contains(field.type().kind()) ? "encode(cast(" + name + " as varchar))" : name);
        }
        return "select " + String.join(", ", values) + " from (\n" + query + "\n) as result(" + String.join(", ", names)
                + ")";
    }

    @Override
    public ValueReader choose(Field field, int jdbcType) {
        Kind kind = field.type().kind();
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT -> integer(field, jdbcType);
            case NUMERIC ->
                ValueReader.of(ResultSet::getBytes, (digits, sink) -> sink.putDecimal(number(field, digits)));
            // Asked for a LocalDate by its class, the driver goes through a calendar that has no 1582-10-10.
            case DATE ->
                ValueReader.of(
                        (row, column) -> (LocalDate) row.getObject(column),
                        (date, sink) -> sink.putLong(widened(date.toEpochDay(), Integer.MAX_VALUE)));
            case TIME -> EngineValues::time;
            case TIMESTAMP, TIMESTAMPTZ ->
                (row, column, sink) -> ValueReader.putLong(row, widened(row.getLong(column), Long.MAX_VALUE), sink);
            default -> ValueReader.standard(TEXT_KINDS.contains(kind) ? Kind.BYTES : kind);
        };
    }

    private ValueReader integer(Field field, int jdbcType) {
        return switch (jdbcType) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
                (row, column, sink) -> ValueReader.putLong(row, row.getInt(column), sink);
            case Types.BIGINT -> ValueReader.standard(Kind.BIGINT);
            // A sum has 128 bits, of which getLong would keep the low 64.
            default -> ValueReader.of(ResultSet::getBigDecimal, (value, sink) -> sink.putLong(exact(field, value)));
        };
    }

    private long exact(Field field, BigDecimal value) {
        try {
            return value.longValueExact();
        } catch (ArithmeticException e) {
            throw session.refusal(field, "holds a number that is out of range for " + field.type());
        }
    }

    private BigDecimal number(Field field, byte[] digits) {
        try {
            return new BigDecimal(new String(digits, StandardCharsets.UTF_8));
        } catch (NumberFormatException e) {
            throw session.refusal(field, "holds something other than a finite number");
        }
    }

    private static void time(ResultSet row, int column, RowSink sink) throws SQLException {
        LocalTime time;
        try {
            time = (LocalTime) row.getObject(column);
        } catch (DateTimeException e) {
            sink.putLong(MICROSECONDS_PER_DAY); // 24:00:00 is the one time that Java lacks.
            return;
        }
        ValueReader.putLong(row, time == null ? 0 : time.toNanoOfDay() / 1000, sink);
    }

    /** DuckDB's infinities are the greatest value of the width, and its negation. */
    private static long widened(long value, long infinity) {
        return value >= infinity ? Long.MAX_VALUE : value <= -infinity ? Long.MIN_VALUE : value;
    }
}
