package dev.steelyard.connector.postgresql;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.connector.jdbc.InsertSink;
import dev.steelyard.connector.jdbc.Session;
import java.sql.PreparedStatement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;

/** For a write that asks for INSERTs. The driver sends the first and last value of each class as an infinity. */
final class PostgresInsertSink extends InsertSink {
    PostgresInsertSink(Session session, List<Field> fields, PreparedStatement insert) {
        super(session, fields, insert);
    }

    @Override
    protected Object extreme(DataType type, boolean late) {
        return switch (type.kind()) {
            case DATE -> late ? LocalDate.MAX : LocalDate.MIN;
            case TIMESTAMP -> late ? LocalDateTime.MAX : LocalDateTime.MIN;
            case TIMESTAMPTZ -> late ? OffsetDateTime.MAX : OffsetDateTime.MIN;
            default -> LocalTime.MAX;
        };
    }

    @Override
    protected Object array(String text) {
        return text;
    }
}
