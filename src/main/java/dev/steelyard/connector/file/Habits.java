package dev.steelyard.connector.file;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a file's unmistakable values show about its others: 12,50 settles 1.234, and 31/01/2024 settles 03/04/2024. */
final class Habits {
    private final Map<Integer, Set<TimeText.Order>> orders = new HashMap<>();
    private long points;
    private long commas;

    static Habits of(Sheet sheet, List<Field> columns) {
        Habits habits = new Habits();
        sheet.read(columns, entry -> {
            for (int column = 0; entry.fault() == null && column < columns.size(); column++) {
                String cell = entry.cells().get(column);
                if (cell != null) {
                    habits.see(
                            column,
                            Cells.trimmed(cell),
                            columns.get(column).type().kind());
                }
            }
        });
        return habits;
    }

    /** The decimal mark of most numbers that show one. */
    Optional<Character> decimalMark() {
        return points + commas == 0 ? Optional.empty() : Optional.of(commas > points ? ',' : '.');
    }

    Set<TimeText.Order> orders(int column) {
        return orders.getOrDefault(column, Set.of());
    }

    private void see(int column, String text, Kind kind) {
        if (kind.hasDate()) {
            TimeText.proof(text)
                    .ifPresent(order -> orders.computeIfAbsent(column, none -> EnumSet.noneOf(TimeText.Order.class))
                            .add(order));
        } else if (kind.isNumber() && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0)) {
            boolean point = NumberText.under('.', text, Kind.DECIMAL) != null;
            boolean comma = NumberText.under(',', text, Kind.DECIMAL) != null;
            // A fraction in a column of integers is a bad value, and shows nothing.
            if (point != comma && NumberText.under(point ? '.' : ',', text, kind) != null) {
                points += point ? 1 : 0;
                commas += comma ? 1 : 0;
            }
        }
    }
}
