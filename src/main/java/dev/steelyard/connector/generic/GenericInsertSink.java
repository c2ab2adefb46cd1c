package dev.steelyard.connector.generic;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.InsertSink;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.UUID;

/** Binds values as JDBC defines them, or for untyped columns, as the numbers and texts that stand for them. */
final class GenericInsertSink extends InsertSink {
    private final String title;
    private final boolean untyped;
    private final boolean hasUuids;

    GenericInsertSink(Session session, List<Field> fields, PreparedStatement insert, Dialect dialect) {
        super(session, fields, insert);
        this.title = dialect.title();
        this.untyped = dialect.can(Capability.UNTYPED_COLUMNS);
        this.hasUuids = !untyped && dialect.typeName(DataType.of(Kind.UUID)).equals("uuid");
    }

    @Override
    protected Object extreme(DataType type, boolean late) {
        throw refusal("holds " + (type.kind() == Kind.TIME ? "the time 24:00:00" : "an infinite " + type)
                + ", which JDBC cannot carry");
    }

    @Override
    protected Object array(String text) {
        return text;
    }

    @Override
    protected Object bound(Object value) {
        if (value instanceof UUID && !hasUuids) {
            return value.toString();
        }
        if (!untyped) {
            return value;
        }
        if (value instanceof BigDecimal number) {
            return FloatingDecimals.stored(number)
                    .orElseThrow(() -> refusal(
                            "holds a number with more digits than " + title + " keeps; round it, or store it as text"));
        }
        if ((value instanceof Double || value instanceof Float) && Double.isNaN(((Number) value).doubleValue())) {
            throw refusal("holds NaN, which " + title + " would store as NULL");
        }
        return value instanceof TemporalAccessor moment ? TimeTexts.format(moment) : value;
    }
}
