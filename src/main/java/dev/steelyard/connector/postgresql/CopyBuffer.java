package dev.steelyard.connector.postgresql;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** Frames the rows of a binary COPY FROM, and sends them in large pieces. */
final class CopyBuffer {
    static final int HEADER_BYTES = 19;
    static final short TRAILER = -1;
    static final int NULL_LENGTH = -1;
    /** PostgreSQL counts from the year 2000. */
    static final int EPOCH_DAYS = 10_957;

    static final long EPOCH_MICROSECONDS = EPOCH_DAYS * 86_400_000_000L;

    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final int SENT_BYTES = 64 * 1024;

    private final CopyIn copy;
    private final short columns;
    private ByteBuffer buffer = ByteBuffer.allocate(2 * SENT_BYTES);

    CopyBuffer(CopyIn copy, int columns) {
        this.copy = copy;
        this.columns = (short) columns;
        buffer.put(SIGNATURE).putInt(0).putInt(0).putShort(this.columns);
    }

    /** Where the next values of the row go, with room for this many bytes. */
    ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.addExact(buffer.position() + SENT_BYTES, bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    /** Ends a row and starts the next, whose count of columns {@link #finish} takes back if there is none. */
    void endRow() throws SQLException {
        if (buffer.position() >= SENT_BYTES) {
            send();
        }
        room(Short.BYTES).putShort(columns);
    }

    void finish() throws SQLException {
        buffer.putShort(buffer.position() - Short.BYTES, TRAILER);
        send();
        copy.endCopy();
    }

    private void send() throws SQLException {
        copy.writeToCopy(buffer.array(), buffer.arrayOffset(), buffer.position());
        buffer.clear();
    }
}
