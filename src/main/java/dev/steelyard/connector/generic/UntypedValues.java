package dev.steelyard.connector.generic;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.connector.jdbc.ValueReader;
import dev.steelyard.site.RowSink;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads columns that may hold any kind of value. The driver's typed getters would turn 'n/a' into 0, and 1.5 into 1. */
final class UntypedValues implements ValueReader.Chooser {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
    private static final Map<String, Integer> TRUTHS = Map.of("1", 1, "0", 0, "true", 1, "false", 0, "t", 1, "f", 0);

    private final Session session;

    UntypedValues(Session session) {
        this.session = session;
    }

    @Override
    public ValueReader choose(Field field, int jdbcType) {
        return ValueReader.of(ResultSet::getObject, (value, sink) -> {
            try {
                put(value, field.type(), sink);
            } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
                throw session.refusal(field, complaint(value, field));
            }
        });
    }

    private static void put(Object value, DataType type, RowSink sink) {
        switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT ->
                sink.putLong(
                        value instanceof Integer || value instanceof Long
                                ? ((Number) value).longValue()
                                : decimal(value, type).longValueExact());
            case DECIMAL, NUMERIC -> sink.putDecimal(decimal(value, type));
            case REAL, DOUBLE ->
                sink.putDouble(
                        value instanceof Number number ? number.doubleValue() : Double.parseDouble(digits(value)));
            case BOOLEAN ->
                sink.putLong(as(Integer.class, TRUTHS.get(text(value).toLowerCase(Locale.ROOT))));
            case DATE -> sink.putLong(day(TimeTexts.parse(as(String.class, value))));
            case TIME -> sink.putLong(LocalTime.parse(as(String.class, value)).toNanoOfDay() / 1000);
            case TIMESTAMP, TIMESTAMPTZ ->
                ValueReader.putInstant(TimeTexts.parse(as(String.class, value)).toInstant(ZoneOffset.UTC), sink);
            case UUID -> ValueReader.putUuid(uuid(as(String.class, value)), sink);
            case BYTES -> ValueReader.putBytes(as(byte[].class, value), sink);
            case TEXT, ARRAY, OTHER, NULL -> ValueReader.putText(text(value), sink);
        }
    }

    private static BigDecimal decimal(Object value, DataType type) {
        BigDecimal number =
                value instanceof Double stored ? FloatingDecimals.read(stored, type) : new BigDecimal(digits(value));
        if (type.kind() == Kind.DECIMAL
                && number.signum() != 0
                && (number.scale() > type.scale() || number.precision() - number.scale() > type.wholeDigits())) {
            throw new ArithmeticException();
        }
        return number;
    }

    private static String digits(Object value) {
        String text = text(value).strip();
        return as(String.class, NUMBER.matcher(text).matches() ? text : null);
    }

    private static long day(LocalDateTime moment) {
        if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new ArithmeticException();
        }
        return moment.toLocalDate().toEpochDay();
    }

    private static UUID uuid(String text) {
        UUID uuid = UUID.fromString(text);
        return as(UUID.class, uuid.toString().equalsIgnoreCase(text) ? uuid : null);
    }

    private static String text(Object value) {
        if (value instanceof Double number && Double.isFinite(number)) {
            return FloatingDecimals.read(number, DataType.NUMERIC).toPlainString();
        }
        return value instanceof Number ? value.toString() : as(String.class, value);
    }

    private static <T> T as(Class<T> type, @Nullable Object value) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException();
        }
        return type.cast(value);
    }

    private static String complaint(Object value, Field field) {
        if (value instanceof Number && field.type().kind().hasDate()) {
            return "holds a number, which could count seconds, milliseconds or days, where a " + field.type()
                    + " belongs; convert it in a query";
        }
        String found = value instanceof Number ? "a number" : value instanceof String ? "a text" : "bytes";
        return "holds " + found + " that does not fit its type, " + field.type() + "; columns: {" + field.name() + ": "
                + (value instanceof byte[] ? "varbinary" : "text") + "} reads it as it is";
    }
}
