package dev.steelyard.connector.file;

import com.google.common.collect.Ordering;
import dev.steelyard.catalog.Field;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells rows in fixed widths, with numbers to the right. What does not fit fails the run. */
final class FixedLines implements LineFormat {
    private final DataFile file;
    private final List<Field> columns;
    private final ValueText values;

    FixedLines(DataFile file, List<Field> columns, @Nullable DataFile earlier) {
        this.file = file;
        this.columns = columns;
        this.values =
                new ValueText(file, Objects.requireNonNullElse(file.format().decimalMark(), '.'));
        List<String> names = Sheet.namesOf(columns);
        if (earlier != null
                && !Ordering.natural()
                        .isOrdered(Headings.positions(
                                earlier, FixedSheet.open(earlier, names).names(), names))) {
            throw new FileProblem(
                    Code.BAD_VALUE,
                    file.name(),
                    "has its columns in another order",
                    "put them in its order with select");
        }
    }

    @Override
    public Optional<String> header() {
        return Objects.equals(file.format().header(), true)
                ? Optional.of(line(new ArrayList<>(Sheet.namesOf(columns))))
                : Optional.empty();
    }

    @Override
    public String line(List<@Nullable Object> row) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < row.size(); column++) {
            Object value = row.get(column);
            String text = value == null ? "" : values.of(value);
            int width = file.format().widths().get(column);
            int length = text.codePointCount(0, text.length());
            if (length > width) {
                throw misfit(column, length + " characters", "its width is " + width + "; widen it in widths");
            }
            if (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0) {
                throw misfit(column, "a line break", "take it out with replace()");
            }
            String padding = " ".repeat(width - length);
            line.append(value instanceof Number ? padding + text : text + padding);
        }
        return line.toString();
    }

    private FileProblem misfit(int column, String what, String hint) {
        return new FileProblem(
                Code.BAD_VALUE,
                file.name(),
                "has no room for " + what + " in \"" + columns.get(column).name() + "\"",
                hint);
    }
}
