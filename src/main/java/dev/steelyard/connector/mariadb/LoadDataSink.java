package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import java.io.ByteArrayInputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Sends rows as LOAD DATA LOCAL. The driver answers the server's request with this stream, whatever file it names. */
final class LoadDataSink extends TextRowSink {
    private static final int BATCH_BYTES = 4 << 20;

    private final String sql;

    LoadDataSink(Session session, Dialect dialect, String table, List<Field> fields) {
        super(session, fields, BATCH_BYTES);
        List<String> columns = new ArrayList<>();
        List<String> decodings = new ArrayList<>();
        for (Field field : fields) {
            String name = dialect.render(dialect.stored(field.name()));
            if (field.type().kind() == Kind.BYTES) {
                String variable = "@steelyard_hex_" + columns.size();
                decodings.add(name + " = unhex(" + variable + ")");
                name = variable;
            }
            columns.add(name);
        }
        this.sql = "load data local infile 'steelyard' into table " + table + " character set utf8mb4 ("
                + String.join(", ", columns) + ")"
                + (decodings.isEmpty() ? "" : " set " + String.join(", ", decodings));
    }

    @Override
    void open(Kind kind, boolean isNull) {
        ascii(column() == 0 ? "" : "\t");
        ascii(isNull ? "\\N" : "");
    }

    @Override
    void close() {}

    @Override
    void closeRow() {
        ascii("\n");
    }

    @Override
    void send(Statement statement, byte[] rows, int length) throws SQLException {
        statement
                .unwrap(org.mariadb.jdbc.Statement.class)
                .setLocalInfileInputStream(new ByteArrayInputStream(rows, 0, length));
        statement.execute(sql);
    }
}
