package dev.steelyard.connector.postgresql;

import dev.steelyard.catalog.Field;
import dev.steelyard.connector.jdbc.Meter;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.Moved;
import dev.steelyard.site.Progress;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;

/** Passes rows from one server's COPY to another's. It reads only the lengths of the values, to count them. */
final class CopyRelay {
    private final Session target;
    private final CopyBuffer buffer;
    private final Progress progress;
    private final int[] widths;
    private long rows;
    private long bytes;

    CopyRelay(Session target, List<Field> fields, CopyBuffer buffer, Progress progress) {
        this.target = target;
        this.buffer = buffer;
        this.progress = progress;
        this.widths =
                fields.stream().mapToInt(field -> Meter.width(field.type())).toArray();
    }

    void pass(ByteBuffer row) {
        target.stopIfCancelled();
        buffer.room(row.remaining()).put(row.array(), row.arrayOffset() + row.position(), row.remaining());
        for (int width : widths) {
            int length = row.getInt();
            if (length != CopyBuffer.NULL_LENGTH) {
                bytes += width == 0 ? length : width;
                row.position(row.position() + length);
            }
        }
        try {
            buffer.endRow();
        } catch (SQLException e) {
            throw target.failure(e);
        }
        Meter.report(progress, ++rows);
    }

    Moved moved() {
        return new Moved(rows, bytes);
    }
}
