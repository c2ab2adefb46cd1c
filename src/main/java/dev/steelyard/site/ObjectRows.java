package dev.steelyard.site;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A sink that turns each row into Java objects: Boolean, Long, BigDecimal, Float, Double, String, byte[], UUID and the
 * java.time types. An infinite date or timestamp becomes the text "infinity" or "-infinity", and the end of a day
 * "24:00:00".
 */
public final class ObjectRows implements RowSink {
    private final List<Field> fields;
    private final Consumer<List<@Nullable Object>> consumer;
    private List<@Nullable Object> row = new ArrayList<>();

    public ObjectRows(List<Field> fields, Consumer<List<@Nullable Object>> consumer) {
        this.fields = fields;
        this.consumer = consumer;
    }

    /** All the rows of a query that is known to give few. */
    public static List<List<@Nullable Object>> fetch(Site site, String query, List<Field> fields) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        site.read(query, fields, new ObjectRows(fields, rows::add), Progress.NONE);
        return rows;
    }

    @Override
    public void putNull() {
        row.add(null);
    }

    @Override
    public void putLong(long value) {
        Kind kind = type().kind();
        if (kind.hasDate() && (value == Long.MAX_VALUE || value == Long.MIN_VALUE)) {
            row.add(value > 0 ? "infinity" : "-infinity");
            return;
        }
        row.add(
                switch (kind) {
                    case BOOLEAN -> Boolean.valueOf(value != 0);
                    case DECIMAL -> BigDecimal.valueOf(value, type().scale());
                    case DATE -> LocalDate.ofEpochDay(value);
                    case TIME ->
                        value == TimeUnit.DAYS.toMicros(1)
                                ? "24:00:00"
                                : LocalTime.MIDNIGHT.plus(value, ChronoUnit.MICROS);
                    case TIMESTAMP -> instant(value).toLocalDateTime();
                    case TIMESTAMPTZ -> instant(value);
                    default -> Long.valueOf(value);
                });
    }

    @Override
    public void putDecimal(BigDecimal value) {
        row.add(value);
    }

    @Override
    public void putDouble(double value) {
        row.add(type().kind() == Kind.REAL ? (Object) (float) value : (Object) value);
    }

    @Override
    public void putBytes(byte[] bytes, int offset, int length) {
        if (type().kind() == Kind.BYTES) {
            row.add(Arrays.copyOfRange(bytes, offset, offset + length));
        } else if (type().kind() == Kind.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(bytes, offset, length);
            row.add(new UUID(halves.getLong(), halves.getLong()));
        } else {
            row.add(new String(bytes, offset, length, StandardCharsets.UTF_8));
        }
    }

    @Override
    public void endRow() {
        consumer.accept(row);
        row = new ArrayList<>();
    }

    private DataType type() {
        return fields.get(row.size()).type();
    }

    private static OffsetDateTime instant(long microseconds) {
        return Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    }
}
