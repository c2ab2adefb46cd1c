package dev.steelyard.site;

import com.google.common.primitives.Primitives;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Optional;

/** The types that a user's method may take and give, and the language's type for each. */
public enum JavaType {
    STRING(String.class, Kind.TEXT),
    BOOLEAN(Boolean.class, Kind.BOOLEAN),
    SHORT(Short.class, Kind.SMALLINT),
    INTEGER(Integer.class, Kind.INTEGER),
    LONG(Long.class, Kind.BIGINT),
    FLOAT(Float.class, Kind.REAL),
    DOUBLE(Double.class, Kind.DOUBLE),
    BIG_DECIMAL(BigDecimal.class, Kind.NUMERIC),
    LOCAL_DATE(LocalDate.class, Kind.DATE),
    LOCAL_TIME(LocalTime.class, Kind.TIME),
    LOCAL_DATE_TIME(LocalDateTime.class, Kind.TIMESTAMP),
    INSTANT(Instant.class, Kind.TIMESTAMPTZ),
    OFFSET_DATE_TIME(OffsetDateTime.class, Kind.TIMESTAMPTZ),
    ZONED_DATE_TIME(ZonedDateTime.class, Kind.TIMESTAMPTZ),
    UUID(java.util.UUID.class, Kind.UUID),
    BYTES(byte[].class, Kind.BYTES),
    BYTE(Byte.class, Kind.SMALLINT),
    CHARACTER(Character.class, Kind.TEXT);

    private final Class<?> boxed;
    private final Kind kind;

    JavaType(Class<?> boxed, Kind kind) {
        this.boxed = boxed;
        this.kind = kind;
    }

    public static Optional<JavaType> of(Class<?> type) {
        return Arrays.stream(values())
                .filter(known -> known.boxed == Primitives.wrap(type))
                .findFirst();
    }

    public DataType type() {
        return DataType.of(kind);
    }

    /** Whether some values of its type in the language do not fit it. */
    public boolean isNarrow() {
        return this == BYTE || this == CHARACTER;
    }
}
