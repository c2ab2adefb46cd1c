package dev.steelyard.connector.h2;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.ArrayText;
import dev.steelyard.connector.jdbc.InsertSink;
import dev.steelyard.connector.jdbc.Session;
import java.sql.PreparedStatement;
import java.util.List;

/** Refuses the values that H2 has no form for. */
final class H2InsertSink extends InsertSink {
    H2InsertSink(Session session, List<Field> fields, PreparedStatement insert) {
        super(session, fields, insert);
    }

    @Override
    protected Object extreme(DataType type, boolean late) {
        throw refusal("holds " + (type.kind() == Kind.TIME ? "the time 24:00:00" : "an infinite " + type)
                + ", which H2 cannot store");
    }

    @Override
    protected Object array(String text) {
        return ArrayText.parse(text)
                .orElseThrow(() -> refusal("holds an array that H2 cannot store: it must have one dimension, from 1"))
                .toArray();
    }
}
