package dev.steelyard.connector.cache;

import com.google.common.io.ByteStreams;
import dev.steelyard.site.Moved;
import dev.steelyard.site.RowSink;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * An open file of cached rows. It holds a title with the format's version, the key, when the rows were read and their
 * maximum age in milliseconds, the rows, their count, and a CRC-32C of all that.
 */
final class CacheFile implements AutoCloseable {
    private static final String TITLE = "steelyard lookup cache, format 1";
    private static final int BUFFER_BYTES = 1 << 16;

    record Heading(String key, Instant readAt, Duration maxAge) {
        static Heading read(DataInputStream in) throws IOException {
            if (!in.readUTF().equals(TITLE)) {
                throw new IOException("it is not in this release's format");
            }
            return new Heading(in.readUTF(), Instant.ofEpochMilli(in.readLong()), Duration.ofMillis(in.readLong()));
        }
    }

    private final FileChannel channel;
    private final Heading heading;
    private final long rows;

    private CacheFile(FileChannel channel) throws IOException {
        this.channel = channel;
        this.heading = Heading.read(from(0));
        CheckedInputStream summed = new CheckedInputStream(Channels.newInputStream(channel.position(0)), new CRC32C());
        ByteStreams.exhaust(ByteStreams.limit(summed, channel.size() - Long.BYTES));
        DataInputStream end = from(channel.size() - 2 * Long.BYTES);
        this.rows = end.readLong();
        if (end.readLong() != summed.getChecksum().getValue()) {
            throw new IOException("it is damaged");
        }
    }

    /** Fails unless the whole file is sound. It can then be read even after it has been replaced or deleted. */
    static CacheFile open(Path path) throws IOException {
        FileChannel channel = FileChannel.open(path);
        try {
            return new CacheFile(channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static Moved write(
            Path path,
            Heading heading,
            Function<RowSink, Moved> source,
            Function<IOException, RuntimeException> failure)
            throws IOException {
        try (OutputStream file = Files.newOutputStream(path)) {
            CheckedOutputStream summed = new CheckedOutputStream(file, new CRC32C());
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(summed, BUFFER_BYTES));
            out.writeUTF(TITLE);
            out.writeUTF(heading.key());
            out.writeLong(heading.readAt().toEpochMilli());
            out.writeLong(heading.maxAge().toMillis());
            RowCodec codec = new RowCodec(out, failure);
            Moved moved = source.apply(codec);
            codec.end();
            out.writeLong(moved.rows());
            out.flush();
            out.writeLong(summed.getChecksum().getValue());
            out.flush();
            return moved;
        }
    }

    Heading heading() {
        return heading;
    }

    long rows() {
        return rows;
    }

    Moved read(RowSink sink) throws IOException {
        DataInputStream in = from(0);
        Heading.read(in);
        RowCodec.replay(in, sink);
        return new Moved(rows, channel.size());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private DataInputStream from(long position) throws IOException {
        return new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(channel.position(position)), BUFFER_BYTES));
    }
}
