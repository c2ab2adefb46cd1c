package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Sends rows as INSERTs of many rows each. */
final class ValuesSink extends TextRowSink {
    /** Well within any max_allowed_packet. */
    private static final int BATCH_BYTES = 512 << 10;

    private final String tableAndColumns;

    ValuesSink(Session session, String tableAndColumns, List<Field> fields) {
        super(session, fields, BATCH_BYTES);
        this.tableAndColumns = tableAndColumns;
    }

    @Override
    void open(Kind kind, boolean isNull) {
        ascii(column() == 0 ? "(" : ",");
        ascii(isNull ? "null" : kind == Kind.BYTES ? "x'" : "'");
    }

    @Override
    void close() {
        ascii("'");
    }

    @Override
    void closeRow() {
        ascii("),");
    }

    @Override
    void send(Statement statement, byte[] rows, int length) throws SQLException {
        statement.execute("insert into " + tableAndColumns + " values "
                + new String(rows, 0, length - 1, StandardCharsets.UTF_8));
    }
}
