package dev.steelyard.connector.file;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row, as text.
 *
 * @param number the line on which it starts; in Parquet, its row
 * @param fault why it is no row at all, in which case the cells are as many as could be made out
 */
record Entry(
        long number, List<@Nullable String> cells, @Nullable String fault) {
    /** The cells at these positions. */
    Entry pick(List<Integer> positions) {
        List<@Nullable String> picked = new ArrayList<>(positions.size());
        for (int position : positions) {
            picked.add(position < cells.size() ? cells.get(position) : null);
        }
        return new Entry(number, picked, fault);
    }

    Entry failing(String reason) {
        return fault != null ? this : new Entry(number, cells, reason);
    }

    /** How many cells there are, up to the last that holds something. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && text(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    /** The cells up to the last that holds something, without outer spaces. */
    List<String> texts() {
        return IntStream.range(0, extent()).mapToObj(this::text).toList();
    }

    private String text(int position) {
        return CharMatcher.whitespace().trimFrom(Strings.nullToEmpty(cells.get(position)));
    }
}
