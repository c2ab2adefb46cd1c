package dev.steelyard.connector.file;

import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.DataFile;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Calls the engine's CSV reader, with nothing left for it to guess. */
final class EngineText {
    private EngineText() {}

    /** The engine reads UTF-8, and skips rows where we count lines, so the lines above must be one row each. */
    static boolean isReadable(DataFile file, long above) {
        try (TextLines lines = new TextLines(file)) {
            Set<String> ends = new HashSet<>();
            for (long number = 0; number < above; number++) {
                TextLines.Line line = lines.next();
                if (line == null
                        || !line.text()
                                .replaceAll("(?<=^|[,;|\t])\"[^\"]*+\"(?=$|[,;|\t])", "")
                                .matches("[^\"]*+")) {
                    return false;
                }
                ends.add(line.end());
            }
            return ends.size() < 2 && lines.charset().equals(StandardCharsets.UTF_8);
        }
    }

    static String reader(
            DataFile file, long above, String delimiter, String quote, List<String> cells, Dialect engine) {
        return "read_csv(" + Sheet.source(file, engine)
                + ", auto_detect = false, strict_mode = true, header = false, allow_quoted_nulls = false, skip = "
                + above
                + ", delim = " + engine.string(delimiter).text()
                + ", quote = '" + quote + "', escape = '" + quote + "', columns = "
                + cells.stream().map(cell -> cell + ": 'varchar'").collect(Collectors.joining(", ", "{", "})"));
    }
}
