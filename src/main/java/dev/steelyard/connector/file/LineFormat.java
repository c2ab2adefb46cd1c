package dev.steelyard.connector.file;

import dev.steelyard.catalog.Field;
import dev.steelyard.site.DataFile;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells the lines of a text file. */
interface LineFormat {
    /** The first line of a new file, if it has a header. */
    Optional<String> header();

    String line(List<@Nullable Object> row);

    /** Rows that are added to a file take its delimiter and its order of columns. */
    static LineFormat of(DataFile file, List<Field> columns, @Nullable DataFile earlier) {
        return switch (file.format().syntax()) {
            case CSV -> CsvLines.of(file, columns, earlier);
            case FIXED -> new FixedLines(file, columns, earlier);
            case JSONL -> new JsonLines(file, columns);
            case PARQUET -> throw new IllegalArgumentException("Parquet has no lines");
        };
    }
}
