package dev.steelyard.connector.duckdb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.connector.jdbc.ValueReader;
import dev.steelyard.site.RowSink;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;

/** Reads the values that DuckDB holds in a form of its own, or that its driver would change. */
final class EngineValues implements ValueReader.Chooser {
    private static final long MICROSECONDS_PER_DAY = 86_400_000_000L;

    private final Session session;

    EngineValues(Session session) {
        this.session = session;
    }

    @Override
    public ValueReader choose(Field field, int jdbcType) {
        Kind kind = field.type().kind();
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT -> integer(field, jdbcType);
            case NUMERIC ->
                ValueReader.of(ResultSet::getString, (digits, sink) -> sink.putDecimal(number(field, digits)));
            // Asked for a LocalDate by its class, the driver goes through a calendar that has no 1582-10-10.
            case DATE ->
                ValueReader.of(
                        (row, column) -> (LocalDate) row.getObject(column),
                        (date, sink) -> sink.putLong(widened(date.toEpochDay(), Integer.MAX_VALUE)));
            case TIME -> EngineValues::time;
            case TIMESTAMP, TIMESTAMPTZ ->
                (row, column, sink) -> ValueReader.putLong(row, widened(row.getLong(column), Long.MAX_VALUE), sink);
            default -> ValueReader.standard(kind);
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

    private BigDecimal number(Field field, String digits) {
        try {
            return new BigDecimal(digits);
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
