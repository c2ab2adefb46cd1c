package dev.steelyard.connector.jdbc;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.SiteException;
import java.sql.SQLException;
import java.util.List;

/** A sink that knows which field each value belongs to. */
public abstract class FieldSink implements RowSink {
    protected final Session session;
    private final Field[] fields;
    private int column = -1;

    protected FieldSink(Session session, List<Field> fields) {
        this.session = session;
        this.fields = fields.toArray(Field[]::new);
    }

    @Override
    public final void endRow() {
        column = -1;
        session.stopIfCancelled();
        try {
            finishRow();
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    protected abstract void finishRow() throws SQLException;

    /** Moves to the next field, and gives its type. Each {@code put} method starts with this. */
    protected final DataType next() {
        return fields[++column].type();
    }

    /** The position of the current field, from 0. */
    protected final int column() {
        return column;
    }

    protected final SiteException refusal(String complaint) {
        return session.refusal(fields[column], complaint);
    }

    protected final IllegalStateException wrongMethod() {
        return new IllegalStateException("a value of another kind was given for " + fields[column]);
    }
}
