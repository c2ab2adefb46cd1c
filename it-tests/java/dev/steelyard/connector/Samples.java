package dev.steelyard.connector;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.TestSites.Database;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Awkward values of every kind: the SQL that makes each, and the Java value that it must arrive as. */
final class Samples {
    private static final String LONG_TEXT = "é".repeat(100_000);
    private static final String QUOTED_ARRAY = "{1,NULL,\"a b\",\"\",\"NULL\",\"q\\\"\\\\\",\"{,}\"}";

    /** The SQL is the same everywhere, except for bytes and arrays. */
    record Sample(DataType type, Function<Database, String> sql, Object expected) {}

    static final List<Sample> ALL = List.of(
            of(DataType.BOOLEAN, "true", true),
            of(DataType.BOOLEAN, "false", false),
            of(DataType.of(Kind.SMALLINT), "-32768", -32768L),
            of(DataType.INTEGER, "2147483647", 2147483647L),
            of(DataType.BIGINT, "-9223372036854775808", Long.MIN_VALUE),
            of(DataType.BIGINT, "9223372036854775807", Long.MAX_VALUE),
            decimal(4, 4, "-0.0725"),
            decimal(9, 2, "0.00"),
            decimal(9, 1, "10000000.5"),
            decimal(18, 0, "-999999999999999999"),
            decimal(20, 3, "-1.500"),
            decimal(38, 0, "-9223372036854775808"),
            decimal(38, 10, "-9999999999999999999999999999.9999999999"),
            decimal(38, 38, "0.00000000000000000000000000000000000001"),
            of(
                    DataType.NUMERIC,
                    "-123456789012345678901234567890123456789012345.000001",
                    new BigDecimal("-123456789012345678901234567890123456789012345.000001")),
            of(DataType.NUMERIC, "1000", new BigDecimal("1000")),
            of(DataType.NUMERIC, "0.00000001", new BigDecimal("0.00000001")),
            of(DataType.of(Kind.REAL), "0.1", 0.1f),
            of(DataType.of(Kind.REAL), "NaN", Float.NaN),
            of(DataType.DOUBLE, "4.9e-324", Double.MIN_VALUE),
            of(DataType.DOUBLE, "-Infinity", Double.NEGATIVE_INFINITY),
            of(DataType.TEXT, "", ""),
            of(DataType.TEXT, " İı😀\t\n\\N ?{d} ", " İı😀\t\n\\N ?{d} "),
            of(DataType.text(12), "twelve bytes", "twelve bytes"),
            of(DataType.TEXT, LONG_TEXT, LONG_TEXT),
            of(DataType.DATE, "1582-10-10", LocalDate.of(1582, 10, 10)),
            of(DataType.DATE, "9999-12-31", LocalDate.of(9999, 12, 31)),
            new Sample(DataType.DATE, database -> "date '0001-01-01' - 1", LocalDate.of(0, 12, 31)),
            of(DataType.of(Kind.TIME), "23:59:59.999999", LocalTime.of(23, 59, 59, 999_999_000)),
            // New York has no 02:30 on this day.
            of(DataType.TIMESTAMP, "2024-03-10 02:30:00", LocalDateTime.of(2024, 3, 10, 2, 30)),
            of(DataType.TIMESTAMP, "1582-10-10 23:59:59.000001", LocalDateTime.of(1582, 10, 10, 23, 59, 59, 1000)),
            of(
                    DataType.TIMESTAMPTZ,
                    "1970-01-01 05:29:59.5+05:30",
                    OffsetDateTime.of(1969, 12, 31, 23, 59, 59, 500_000_000, ZoneOffset.UTC)),
            of(
                    DataType.of(Kind.UUID),
                    "f0000000-0000-4000-8000-000000000001",
                    new UUID(0xf000000000004000L, 0x8000000000000001L)),
            bytes("00ff5c", new byte[] {0, -1, 92}),
            bytes("", new byte[0]),
            array(QUOTED_ARRAY, "array['1', null, 'a b', '', 'NULL', 'q\"\\', '{,}']"),
            array("{}", "array[]"),
            of(DataType.of(Kind.OTHER), "{\"a\": [1]}", "{\"a\": [1]}"),
            new Sample(DataType.NULL, database -> "null", null));

    private Samples() {}

    private static Sample of(DataType type, String text, Object expected) {
        return new Sample(type, database -> "'" + text + "'", expected);
    }

    private static Sample decimal(int precision, int scale, String text) {
        return of(DataType.decimal(precision, scale), text, new BigDecimal(text));
    }

    private static Sample bytes(String hex, byte[] expected) {
        return new Sample(
                DataType.of(Kind.BYTES),
                database -> switch (database) {
                    case POSTGRESQL -> "decode('" + hex + "', 'hex')";
                    case H2 -> "X'" + hex + "'";
                    case ENGINE -> "unhex('" + hex + "')";
                },
                expected);
    }

    private static Sample array(String text, String inH2) {
        return new Sample(DataType.of(Kind.ARRAY), database -> database == Database.H2 ? inH2 : "'" + text + "'", text);
    }
}
