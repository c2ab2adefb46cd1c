package dev.steelyard.report;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Lines up rows of cells in columns. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final IntPredicate numeric;

    /** The predicate tells which columns are aligned to the right. */
    TextTable(List<String> headings, IntPredicate numeric) {
        this.numeric = numeric;
        add(headings);
    }

    void add(List<String> cells) {
        rows.add(cells.stream().map(TextTable::printable).toList());
    }

    void add(String... cells) {
        add(List.of(cells));
    }

    int size() {
        return rows.size() - 1;
    }

    @Override
    public String toString() {
        return format(rows);
    }

    /** Formats more rows to the widths of those that were added. */
    String format(List<List<String>> some) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : some) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String cell = printable(row.get(column));
                String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
                line.add(numeric.test(column) ? padding + cell : cell + padding);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    /** A control character in a user's data must not reach their terminal. */
    static String printable(String cell) {
        StringBuilder shown = new StringBuilder();
        cell.codePoints()
                .forEach(c -> shown.append(
                        c == '\n'
                                ? "\\n"
                                : c == '\t'
                                        ? "\\t"
                                        : Character.isISOControl(c)
                                                ? String.format("\\u%04x", c)
                                                : Character.toString(c)));
        return shown.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
