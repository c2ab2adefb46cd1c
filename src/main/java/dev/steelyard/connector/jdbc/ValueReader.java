package dev.steelyard.connector.jdbc;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.site.Moved;
import dev.steelyard.site.RowSink;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives a sink one column of a result set's current row. It is chosen once for each column. */
@FunctionalInterface
public interface ValueReader {
    int FETCHED_ROWS = 2048;

    void copy(ResultSet row, int column, RowSink sink) throws SQLException;

    @FunctionalInterface
    interface Chooser {
        /** The JDBC type is that of the result's column, which may be wider or narrower than the field's. */
        ValueReader choose(Field field, int jdbcType);
    }

    @FunctionalInterface
    interface Putter<T> {
        void put(T value, RowSink sink);
    }

    @FunctionalInterface
    interface Getter<T> {
        @Nullable
        T get(ResultSet row, int column) throws SQLException;
    }

    /** Streams the rows of a query to a sink. */
    static Moved read(Session session, String query, List<Field> fields, Chooser chooser, Meter meter) {
        return session.plain(statement -> {
            statement.setFetchSize(FETCHED_ROWS);
            try (ResultSet result = statement.executeQuery(query)) {
                ValueReader[] readers = new ValueReader[fields.size()];
                for (int index = 0; index < readers.length; index++) {
                    readers[index] = chooser.choose(
                            fields.get(index), result.getMetaData().getColumnType(index + 1));
                }
                while (result.next()) {
                    for (int index = 0; index < readers.length; index++) {
                        readers[index].copy(result, index + 1, meter);
                    }
                    meter.endRow();
                }
            }
            return meter.moved();
        });
    }

    /** Reads a value that the driver gives as an object. */
    static <T> ValueReader of(Getter<T> getter, Putter<T> putter) {
        return (row, column, sink) -> {
            T value = getter.get(row, column);
            if (value == null) {
                sink.putNull();
            } else {
                putter.put(value, sink);
            }
        };
    }

    static <T> ValueReader ofClass(Class<T> type, Putter<T> putter) {
        return of((row, column) -> row.getObject(column, type), putter);
    }

    static void putLong(ResultSet row, long value, RowSink sink) throws SQLException {
        if (row.wasNull()) {
            sink.putNull();
        } else {
            sink.putLong(value);
        }
    }

    static void putDouble(ResultSet row, double value, RowSink sink) throws SQLException {
        if (row.wasNull()) {
            sink.putNull();
        } else {
            sink.putDouble(value);
        }
    }

    static void putBytes(byte[] value, RowSink sink) {
        sink.putBytes(value, 0, value.length);
    }

    static void putText(String value, RowSink sink) {
        putBytes(value.getBytes(StandardCharsets.UTF_8), sink);
    }

    /** The reader for a driver that follows JDBC, and has nothing quicker. */
    static ValueReader standard(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> (row, column, sink) -> putLong(row, row.getBoolean(column) ? 1 : 0, sink);
            case SMALLINT, INTEGER, BIGINT -> (row, column, sink) -> putLong(row, row.getLong(column), sink);
            case DECIMAL, NUMERIC -> of(ResultSet::getBigDecimal, (value, sink) -> sink.putDecimal(value));
            case REAL -> (row, column, sink) -> putDouble(row, row.getFloat(column), sink);
            case DOUBLE -> (row, column, sink) -> putDouble(row, row.getDouble(column), sink);
            case DATE -> ofClass(LocalDate.class, (value, sink) -> sink.putLong(value.toEpochDay()));
            case TIME -> ofClass(LocalTime.class, (value, sink) -> sink.putLong(value.toNanoOfDay() / 1000));
            case TIMESTAMP ->
                ofClass(LocalDateTime.class, (value, sink) -> putInstant(value.toInstant(ZoneOffset.UTC), sink));
            case TIMESTAMPTZ -> ofClass(OffsetDateTime.class, (value, sink) -> putInstant(value.toInstant(), sink));
            case UUID -> of((row, column) -> (UUID) row.getObject(column), ValueReader::putUuid);
            case BYTES -> of(ResultSet::getBytes, ValueReader::putBytes);
            case TEXT, ARRAY, OTHER, NULL -> of(ResultSet::getString, ValueReader::putText);
        };
    }

    static void putInstant(Instant value, RowSink sink) {
        sink.putLong(Math.addExact(Math.multiplyExact(value.getEpochSecond(), 1_000_000), value.getNano() / 1000));
    }

    static void putUuid(UUID value, RowSink sink) {
        ByteBuffer halves = ByteBuffer.allocate(16)
                .putLong(value.getMostSignificantBits())
                .putLong(value.getLeastSignificantBits());
        putBytes(halves.array(), sink);
    }
}
