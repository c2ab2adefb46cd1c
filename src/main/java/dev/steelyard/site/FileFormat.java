package dev.steelyard.site;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a file is laid out. What is null is found out when the file is read, and takes a default when it is written.
 *
 * @param widths of each column of a fixed-width file, in code points
 */
public record FileFormat(
        Syntax syntax,
        @Nullable Boolean header,
        List<Integer> widths,
        @Nullable Character delimiter,
        @Nullable Character decimalMark,
        @Nullable String dateFormat,
        Charset encoding,
        int skipLines) {

    public enum Syntax {
        CSV,
        FIXED,
        PARQUET,
        JSONL
    }
}
