package dev.steelyard.connector.file;

import com.google.common.collect.Lists;
import com.google.common.io.CountingInputStream;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The numbered lines of a text file, whichever way each of them ends. */
final class TextLines implements AutoCloseable {
    /** Keeps a file with no line ends from filling the memory. */
    static final int LONGEST = 32 << 20;

    /** Stands for bytes that are no text. It is half of a surrogate pair, which no decoder gives alone. */
    private static final char UNDECODABLE = '\udc00';

    record Line(long number, String text, String end) {}

    private final DataFile file;
    private final CountingInputStream stored;
    private final Reader reader;
    private final Charset charset;
    private final boolean marked;
    private final Deque<Line> returned = new ArrayDeque<>();
    private final char[] buffer = new char[8192];
    private int position;
    private int limit;
    private long number;

    TextLines(DataFile file) {
        this.file = file;
        try {
            stored = new CountingInputStream(Files.newInputStream(file.bytes()));
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(file.isGzipped() ? new GZIPInputStream(stored, buffer.length) : stored)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            marked = bytes.hasBOM();
            charset = marked
                    ? Charset.forName(bytes.getBOMCharsetName())
                    : file.format().encoding();
            reader = new InputStreamReader(
                    bytes,
                    charset.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(UNDECODABLE)));
        } catch (IOException e) {
            throw Problems.unreadable(file, e);
        }
    }

    /** Opens the file after so many lines. */
    static TextLines after(long skipped, DataFile file) {
        TextLines lines = new TextLines(file);
        for (long line = 0; line < skipped; line++) {
            if (lines.next() == null) {
                break;
            }
        }
        return lines;
    }

    Charset charset() {
        return charset;
    }

    boolean hasByteOrderMark() {
        return marked;
    }

    @Nullable
    Line next() {
        if (!returned.isEmpty()) {
            return returned.pop();
        }
        StringBuilder text = new StringBuilder(0);
        while (hasMore()) {
            int start = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            if (position < limit) {
                String last = new String(buffer, start, position - start);
                return new Line(++number, text.isEmpty() ? last : text + last, lineEnd());
            }
            if (text.append(buffer, start, position - start).length() > LONGEST) {
                throw new FileProblem(
                        Code.UNREADABLE_FILE,
                        file.name(),
                        "is not made of lines: line " + (number + 1) + " has no end",
                        null);
            }
        }
        return text.isEmpty() ? null : new Line(++number, text.toString(), "");
    }

    /** Makes these the next lines again. */
    void giveBack(List<Line> lines) {
        Lists.reverse(lines).forEach(returned::push);
    }

    /** What is wrong with the characters of a text, if anything. */
    @Nullable
    String fault(String text) {
        if (isUndecodable(text)) {
            return "has bytes that are not " + charset.name() + "; set encoding, such as encoding: windows-1252";
        }
        return text.indexOf('\0') < 0 ? null : "has a NUL character; if the file is UTF-16, set encoding: UTF-16LE";
    }

    static boolean isUndecodable(String text) {
        return text.indexOf(UNDECODABLE) >= 0 && text.codePoints().anyMatch(point -> point == UNDECODABLE);
    }

    /** The text with a replacement character for whatever no database would store. */
    static String storable(String text) {
        return text.replaceAll("[\\x00\\x{dc00}]", "\ufffd");
    }

    /** The lines of the whole file, judging by how many its first bytes hold. */
    static double estimate(DataFile file) {
        try (TextLines lines = new TextLines(file)) {
            while (lines.stored.getCount() < 256 << 10) {
                if (lines.next() == null) {
                    return lines.number;
                }
            }
            return (double) lines.number * Files.size(file.bytes()) / lines.stored.getCount();
        } catch (IOException e) {
            throw Problems.unreadable(file, e);
        }
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw Problems.unreadable(file, e);
        }
    }

    private String lineEnd() {
        if (buffer[position++] == '\n') {
            return "\n";
        }
        if (hasMore() && buffer[position] == '\n') {
            position++;
            return "\r\n";
        }
        return "\r";
    }

    private boolean hasMore() {
        if (position == limit) {
            try {
                limit = Math.max(0, reader.read(buffer));
                position = 0;
            } catch (IOException e) {
                throw Problems.unreadable(file, e);
            }
        }
        return position < limit;
    }
}
