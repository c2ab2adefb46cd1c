package dev.steelyard.connector.duckdb;

import com.google.common.math.LongMath;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.FieldSink;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.SiteException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBAppender;

/** Gives values to the appender, which converts nothing: each must come in its column's own width. */
final class AppenderSink extends FieldSink {
    private static final int SHORT_DIGITS = 4;
    private static final int INT_DIGITS = 9;
    private static final int LONG_DIGITS = 18;
    private static final int REUSED_LENGTHS = 256;

    /** A column as the table holds it. */
    record Slot(String name, int jdbcType, int precision, int scale) {}

    private final DuckDBAppender appender;
    private final Slot[] slots;
    /** The appender takes only whole arrays, and copies them, so one of each length serves every value. */
    private final byte[][] arrays = new byte[REUSED_LENGTHS][];

    AppenderSink(Session session, List<Field> fields, List<Slot> slots, DuckDBAppender appender) {
        super(session, fields);
        this.appender = appender;
        this.slots = slots.toArray(Slot[]::new);
        Arrays.setAll(arrays, byte[]::new);
    }

    @Override
    public void putNull() {
        try {
            begin();
            appender.appendNull();
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    public void putLong(long value) {
        try {
            DataType type = begin();
            switch (type.kind()) {
                case BOOLEAN -> appender.append(value != 0);
                case SMALLINT, INTEGER, BIGINT -> integer(value);
                case DECIMAL -> unscaled(value, type.scale());
                case DATE -> appender.appendEpochDays(days(value));
                case TIME -> appender.appendDayMicros(value);
                case TIMESTAMP, TIMESTAMPTZ -> appender.appendEpochMicros(Math.max(value, -Long.MAX_VALUE));
                default -> throw wrongMethod();
            }
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    public void putDecimal(BigDecimal value) {
        try {
            if (begin().kind() == Kind.NUMERIC) {
                appender.append(value.toPlainString());
            } else {
                decimal(value);
            }
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    public void putDouble(double value) {
        try {
            if (begin().kind() == Kind.REAL) {
                appender.append((float) value);
            } else {
                appender.append(value);
            }
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    public void putBytes(byte[] bytes, int offset, int length) {
        try {
            if (begin().kind() == Kind.UUID) {
                ByteBuffer halves = ByteBuffer.wrap(bytes, offset, length);
                appender.appendUUID(halves.getLong(), halves.getLong());
            } else {
                byte[] whole = length < REUSED_LENGTHS ? arrays[length] : new byte[length];
                System.arraycopy(bytes, offset, whole, 0, length);
                appender.append(whole);
            }
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    protected void finishRow() throws SQLException {
        appender.endRow();
    }

    private DataType begin() throws SQLException {
        DataType type = next();
        if (column() == 0) {
            appender.beginRow();
        }
        return type;
    }

    private void integer(long value) throws SQLException {
        int jdbcType = slots[column()].jdbcType();
        if (jdbcType == Types.BIGINT) {
            appender.append(value);
        } else if (jdbcType == Types.INTEGER && value == (int) value) {
            appender.append((int) value);
        } else if (jdbcType == Types.SMALLINT && value == (short) value) {
            appender.append((short) value);
        } else {
            throw outOfRange();
        }
    }

    private void unscaled(long value, int scale) throws SQLException {
        Slot slot = slots[column()];
        if (scale != slot.scale()) {
            decimal(BigDecimal.valueOf(value, scale));
        } else if (slot.precision() > LONG_DIGITS) {
            appender.appendDecimal(value, value >> 63);
        } else if (value == Long.MIN_VALUE || Math.abs(value) >= LongMath.pow(10, slot.precision())) {
            throw outOfRange();
        } else if (slot.precision() > INT_DIGITS) {
            appender.appendDecimal(value);
        } else if (slot.precision() > SHORT_DIGITS) {
            appender.appendDecimal((int) value);
        } else {
            appender.appendDecimal((short) value);
        }
    }

    private void decimal(BigDecimal value) throws SQLException {
        Slot slot = slots[column()];
        BigDecimal scaled = value.setScale(slot.scale(), RoundingMode.HALF_UP);
        if (scaled.precision() > slot.precision()) {
            throw outOfRange();
        }
        appender.append(scaled);
    }

    private int days(long value) {
        if (value == Long.MAX_VALUE || value == Long.MIN_VALUE) {
            return value > 0 ? Integer.MAX_VALUE : -Integer.MAX_VALUE;
        }
        if (Math.abs(value) >= Integer.MAX_VALUE) {
            throw outOfRange();
        }
        return (int) value;
    }

    private SiteException outOfRange() {
        return refusal("holds a value that is out of range for its type");
    }
}
