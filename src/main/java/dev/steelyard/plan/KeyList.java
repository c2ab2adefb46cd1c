package dev.steelyard.plan;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Speller;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.site.Site;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys that a run has fetched into the SQL that takes the place of their parameters.
 *
 * @param tested the types of the columns that they are compared with
 */
public record KeyList(Site site, int batch, List<DataType> types, List<DataType> tested) {
    /** At four bytes each, they still fit the 16 MB that MariaDB allows a statement. */
    private static final int MOST_CHARACTERS = 3_000_000;

    /** Each parameter's SQL. With too many keys, or one that the site may not hold, such as an infinite date, none is sent and every row passes. */
    public Map<String, String> bindings(List<List<@Nullable Object>> rows) {
        boolean sendable = rows.size() <= Effect.Keys.mostAt(site)
                && rows.stream()
                                .flatMap(List::stream)
                                .mapToLong(value -> value instanceof String text ? text.length() : 0)
                                .sum()
                        <= MOST_CHARACTERS
                && rows.stream()
                        .allMatch(row -> IntStream.range(0, types.size())
                                .allMatch(column -> isPortable(row.get(column), types.get(column))));
        return sendable ? spelled(rows, "0") : unsent();
    }

    /** Each parameter's SQL that lets every row pass. */
    public Map<String, String> unsent() {
        return spelled(List.of(), "1");
    }

    private Map<String, String> spelled(List<List<@Nullable Object>> rows, String unsent) {
        Speller speller = new Speller(site.dialect());
        Map<String, String> bindings = new HashMap<>(Map.of(SentKeys.parameter(batch, "unsent"), unsent));
        for (int column = 0; column < types.size(); column++) {
            Set<String> constants = new LinkedHashSet<>();
            for (List<@Nullable Object> row : rows) {
                Object value = row.get(column);
                if (value != null && canMatch(value, tested.get(column))) {
                    // An integer stands bare, which lets the database use the column's own type and its index.
                    constants.add(
                            types.get(column).kind().isInteger()
                                    ? value.toString()
                                    : speller.constant(Literals.of(value, types.get(column)))
                                            .text());
                }
            }
            bindings.put(
                    SentKeys.parameter(batch, String.valueOf(column)),
                    constants.isEmpty()
                            ? speller.constant(Literals.nullOf(types.get(column)))
                                    .text()
                            : String.join(",", constants));
        }
        return bindings;
    }

    private static boolean canMatch(Object value, DataType column) {
        return !(value instanceof Number) || Literals.isInRange(new BigDecimal(value.toString()), column);
    }

    private boolean isPortable(@Nullable Object value, DataType type) {
        if (value instanceof TemporalAccessor dated) {
            return dated.get(ChronoField.YEAR) >= 1 && dated.get(ChronoField.YEAR) <= 9999;
        }
        return !(value instanceof String text)
                || (type.kind() == Kind.TEXT
                        && text.indexOf('\0') < 0
                        && site.dialect().surelyHolds(text));
    }
}
