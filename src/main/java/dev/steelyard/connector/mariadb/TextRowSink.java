package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.connector.jdbc.FieldSink;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.Moved;
import dev.steelyard.site.RowSink;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Writes rows in the text that the server reads, and sends them a batch at a time. A subclass frames the values. */
abstract class TextRowSink extends FieldSink {
    private static final long MICROSECONDS_PER_DAY = 86_400_000_000L;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final int batchBytes;
    private byte[] text = new byte[1 << 12];
    private int size;

    TextRowSink(Session session, List<Field> fields, int batchBytes) {
        super(session, fields);
        this.batchBytes = batchBytes;
    }

    /** Writes what comes before a value, or the whole of a NULL. */
    abstract void open(Kind kind, boolean isNull);

    abstract void close();

    abstract void closeRow();

    abstract void send(Statement statement, byte[] rows, int length) throws SQLException;

    final Moved fill(Function<RowSink, Moved> source) {
        // Forgets an earlier statement's cancellation.
        session.run(connection -> true);
        Moved moved = source.apply(this);
        flush();
        return moved;
    }

    @Override
    public final void putNull() {
        open(next().kind(), true);
    }

    @Override
    public final void putLong(long value) {
        DataType type = next();
        open(type.kind(), false);
        switch (type.kind()) {
            case DECIMAL -> ascii(BigDecimal.valueOf(value, type.scale()).toPlainString());
            case DATE -> date(value);
            case TIME -> time(value);
            case TIMESTAMP, TIMESTAMPTZ -> {
                date(Math.floorDiv(value, MICROSECONDS_PER_DAY));
                ascii(" ");
                time(Math.floorMod(value, MICROSECONDS_PER_DAY));
            }
            default -> ascii(Long.toString(value));
        }
        close();
    }

    @Override
    public final void putDecimal(BigDecimal value) {
        open(next().kind(), false);
        ascii(value.toPlainString());
        close();
    }

    @Override
    public final void putDouble(double value) {
        open(next().kind(), false);
        if (!Double.isFinite(value)) {
            throw refusal("holds " + value + ", which this database cannot store");
        }
        ascii(Double.toString(value));
        close();
    }

    @Override
    public final void putBytes(byte[] value, int offset, int length) {
        Kind kind = next().kind();
        open(kind, false);
        if (kind == Kind.BYTES) {
            ascii(HexFormat.of().formatHex(value, offset, offset + length));
        } else if (kind == Kind.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(value, offset, length);
            ascii(new UUID(halves.getLong(), halves.getLong()).toString());
        } else {
            escaped(value, offset, length);
        }
        close();
    }

    @Override
    protected final void finishRow() {
        closeRow();
        if (size >= batchBytes) {
            flush();
        }
    }

    final void ascii(String characters) {
        reserve(characters.length());
        for (int index = 0; index < characters.length(); index++) {
            text[size++] = (byte) characters.charAt(index);
        }
    }

    private void flush() {
        if (size > 0) {
            session.stopIfCancelled();
            session.plain(statement -> {
                send(statement, text, size);
                MariaDbFaults.refuseWarnings(statement.getConnection());
                return true;
            });
            size = 0;
        }
    }

    /** A file's field and a string literal take the same escapes. */
    private void escaped(byte[] value, int offset, int length) {
        reserve(2 * length);
        for (int index = offset; index < offset + length; index++) {
            byte unit = value[index];
            if (unit == '\\' || unit == '\'' || unit == '\t' || unit == '\n') {
                text[size++] = '\\';
            }
            text[size++] = unit;
        }
    }

    private void date(long day) {
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw refusal(
                    "holds a date that is infinite or outside the years 1 to 9999, which this database cannot store");
        }
        ascii(LocalDate.ofEpochDay(day).toString());
    }

    private void time(long microseconds) {
        long seconds = microseconds / 1_000_000;
        ascii(seconds / 3600 + ":" + seconds / 60 % 60 + ":" + seconds % 60 + "."
                + Long.toString(1_000_000 + microseconds % 1_000_000).substring(1));
    }

    private void reserve(int more) {
        if (size + more > text.length) {
            text = Arrays.copyOf(text, Math.max(size + more, 2 * text.length));
        }
    }
}
