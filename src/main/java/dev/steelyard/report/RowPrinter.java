package dev.steelyard.report;

import dev.steelyard.catalog.Field;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.RowSink;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as they arrive: as a table whose widths come from its first page, or as a JSON array of objects. */
public final class RowPrinter {
    private static final int PAGE = 500;

    private final PrintWriter out;
    private final boolean json;
    private final List<List<String>> page = new ArrayList<>();
    private @Nullable TextTable table;
    private long count;

    public RowPrinter(PrintWriter out, boolean json) {
        this.out = out;
        this.json = json;
    }

    public RowSink sink(List<Field> fields) {
        if (json) {
            return new ObjectRows(
                    fields,
                    row -> out.print(
                            (count++ == 0 ? "[\n  " : ",\n  ") + JsonReport.line(JsonReport.row(fields, row))));
        }
        TextTable first = new TextTable(
                fields.stream().map(Field::name).toList(),
                column -> fields.get(column).type().kind().isNumber());
        table = first;
        return new ObjectRows(fields, row -> {
            List<String> cells = row.stream().map(Figures::value).toList();
            if (++count <= PAGE) {
                first.add(cells);
            } else {
                page.add(cells);
            }
            if (count % PAGE == 0) {
                flush(first);
            }
        });
    }

    public void finish() {
        if (table == null) {
            out.println(count == 0 ? "[]" : "\n]");
            return;
        }
        if (count == 0 || count % PAGE != 0) {
            flush(table);
        }
        out.println("(" + Figures.rows(count) + ")");
    }

    private void flush(TextTable first) {
        out.print(count <= PAGE ? first.toString() : first.format(page));
        page.clear();
    }
}
