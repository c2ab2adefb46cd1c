package dev.steelyard.connector.postgresql;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.FieldSink;
import dev.steelyard.connector.jdbc.Session;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;

/** Writes values in the form of a binary COPY. */
final class CopyEncoder extends FieldSink {
    private final CopyBuffer buffer;

    CopyEncoder(Session session, List<Field> fields, CopyBuffer buffer) {
        super(session, fields);
        this.buffer = buffer;
    }

    @Override
    public void putNull() {
        next();
        buffer.room(Integer.BYTES).putInt(CopyBuffer.NULL_LENGTH);
    }

    @Override
    public void putLong(long value) {
        DataType type = next();
        switch (type.kind()) {
            case BOOLEAN -> sized(1).put((byte) value);
            case SMALLINT -> sized(2).putShort((short) value);
            case INTEGER -> sized(4).putInt((int) value);
            case BIGINT, TIME -> sized(8).putLong(value);
            case DECIMAL -> Numerics.write(value, type.scale(), buffer.room(Numerics.MOST_BYTES_OF_LONG));
            case DATE -> sized(4).putInt(days(value));
            case TIMESTAMP, TIMESTAMPTZ -> sized(8).putLong(microseconds(value));
            default -> throw wrongMethod();
        }
    }

    @Override
    public void putDecimal(BigDecimal value) {
        next();
        if (!Numerics.isInRange(value)) {
            throw refusal("holds a number with more digits than PostgreSQL can store");
        }
        Numerics.write(value, buffer.room(Numerics.mostBytes(value)));
    }

    @Override
    public void putDouble(double value) {
        if (next().kind() == Kind.REAL) {
            sized(4).putFloat((float) value);
        } else {
            sized(8).putDouble(value);
        }
    }

    @Override
    public void putBytes(byte[] bytes, int offset, int length) {
        Kind kind = next().kind();
        if (kind != Kind.BYTES && kind != Kind.UUID) {
            for (int at = offset; at < offset + length; at++) {
                if (bytes[at] == 0) {
                    throw refusal("holds a NUL character, which PostgreSQL cannot store in text");
                }
            }
        }
        sized(length).put(bytes, offset, length);
    }

    @Override
    protected void finishRow() throws SQLException {
        buffer.endRow();
    }

    private ByteBuffer sized(int length) {
        return buffer.room(Integer.BYTES + length).putInt(length);
    }

    private int days(long value) {
        if (value == Long.MAX_VALUE || value == Long.MIN_VALUE) {
            return value > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        }
        long stored = value - CopyBuffer.EPOCH_DAYS;
        if (Math.abs(stored) >= Integer.MAX_VALUE) {
            throw refusal("holds a date that is out of range");
        }
        return (int) stored;
    }

    private long microseconds(long value) {
        if (value == Long.MAX_VALUE || value == Long.MIN_VALUE) {
            return value;
        }
        if (value <= Long.MIN_VALUE + CopyBuffer.EPOCH_MICROSECONDS) {
            throw refusal("holds a timestamp that is out of range");
        }
        return value - CopyBuffer.EPOCH_MICROSECONDS;
    }
}
