package dev.steelyard.connector.file;

import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the cells of a column as they pass, where a file is read in any case. */
final class Census {
    /** Past so many different values, counting them would cost more memory and time than a plan gains. */
    private static final int MOST_VALUES = 4096;

    private final Set<String> values = new HashSet<>();
    private long cells;
    private long filled;
    private long characters;
    private boolean repeats;

    void see(@Nullable String cell) {
        cells++;
        if (cell != null && !cell.isEmpty()) {
            filled++;
            characters += cell.length();
            repeats |= values.size() <= MOST_VALUES && !values.add(cell);
        }
    }

    /** A column whose first thousands of values all differ is taken for a key. */
    ColumnStatistics statistics(DataType type) {
        double distinct = values.size() <= MOST_VALUES ? values.size() : repeats ? 0 : (double) filled;
        int bytes = type.kind() == Kind.TEXT && filled > 0 ? (int) (characters / filled) : 0;
        return new ColumnStatistics(
                distinct, bytes, cells == 0 ? -1 : 1 - (double) filled / cells, List.of(), List.of());
    }
}
