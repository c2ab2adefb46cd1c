package dev.steelyard.connector.jdbc;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Binds rows to an INSERT, and runs it in batches. */
public abstract class InsertSink extends FieldSink {
    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_BYTES = 4 << 20;
    private static final long MICROSECONDS_PER_DAY = 86_400_000_000L;

    private final PreparedStatement insert;
    private int rows;
    private long bytes;

    protected InsertSink(Session session, List<Field> fields, PreparedStatement insert) {
        super(session, fields);
        this.insert = insert;
    }

    /** What to bind for an infinite date or timestamp, or for the time 24:00:00. */
    protected abstract Object extreme(DataType type, boolean late);

    protected abstract Object array(String text);

    /** What to bind for a value, which comes as the object that JDBC defines for its type. */
    protected Object bound(Object value) {
        return value;
    }

    @Override
    public void putNull() {
        next();
        bind(null);
    }

    @Override
    public void putLong(long value) {
        DataType type = next();
        if ((type.kind().hasDate() && (value == Long.MAX_VALUE || value == Long.MIN_VALUE))
                || (type.kind() == Kind.TIME && value == MICROSECONDS_PER_DAY)) {
            bind(extreme(type, value > 0));
            return;
        }
        bind(
                switch (type.kind()) {
                    case BOOLEAN -> Boolean.valueOf(value != 0);
                    case SMALLINT, INTEGER, BIGINT -> Long.valueOf(value);
                    case DECIMAL -> BigDecimal.valueOf(value, type.scale());
                    case DATE -> LocalDate.ofEpochDay(value);
                    case TIME -> LocalTime.ofNanoOfDay(value * 1000);
                    case TIMESTAMP -> utc(value);
                    case TIMESTAMPTZ -> utc(value).atOffset(ZoneOffset.UTC);
                    default -> throw wrongMethod();
                });
    }

    @Override
    public void putDecimal(BigDecimal value) {
        next();
        bind(value);
    }

    @Override
    public void putDouble(double value) {
        bind(next().kind() == Kind.REAL ? (Object) (float) value : (Object) value);
    }

    @Override
    public void putBytes(byte[] value, int offset, int length) {
        bytes += length;
        bind(
                switch (next().kind()) {
                    case BYTES -> Arrays.copyOfRange(value, offset, offset + length);
                    case UUID -> uuid(ByteBuffer.wrap(value, offset, length));
                    case ARRAY -> array(new String(value, offset, length, StandardCharsets.UTF_8));
                    default -> new String(value, offset, length, StandardCharsets.UTF_8);
                });
    }

    @Override
    protected void finishRow() throws SQLException {
        insert.addBatch();
        if (++rows >= BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() throws SQLException {
        session.stopIfCancelled();
        insert.executeBatch();
        rows = 0;
        bytes = 0;
    }

    private void bind(@Nullable Object value) {
        try {
            insert.setObject(column() + 1, value == null ? null : bound(value));
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    private static LocalDateTime utc(long microseconds) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(microseconds, 1_000_000), Math.floorMod(microseconds, 1_000_000) * 1000, ZoneOffset.UTC);
    }

    private static UUID uuid(ByteBuffer halves) {
        return new UUID(halves.getLong(), halves.getLong());
    }
}
