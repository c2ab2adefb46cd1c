package dev.steelyard.catalog;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table demands of its rows, beside the NOT NULLs and lengths of its columns. Whatever is not listed here is still
 * enforced by the database, which then fails the run instead of rejecting the row.
 *
 * @param defaults by column, the SQL of each default that can be evaluated without side effects
 * @param mended whether a trigger may change a row before these rules see it
 * @param hiddenCascades for a view, the foreign keys through which deleting from its tables changes others
 */
public record Rules(
        List<Check> checks,
        List<Unique> uniques,
        List<ForeignKey> foreignKeys,
        Map<String, String> defaults,
        boolean mended,
        List<String> hiddenCascades) {
    public static final Rules NONE = new Rules(List.of(), List.of(), List.of(), Map.of(), false, List.of());

    /** The condition is in the database's own SQL, over bare column names. */
    public record Check(String name, String condition, List<String> columns) {}

    /**
     * A unique key or index.
     *
     * @param terms its columns or expressions, in the database's own SQL over bare column names
     * @param where the condition of a partial index
     * @param columns all that the terms and the condition read
     */
    public record Unique(
            String name,
            boolean primary,
            List<String> terms,
            @Nullable String where,
            List<String> columns,
            boolean nullsCollide) {
        /** Whether it is over whole columns and all rows. */
        public boolean isPlain() {
            return where == null && terms.stream().noneMatch(term -> term.contains("("));
        }
    }

    /** Whether any rule looks at the column. */
    public boolean reads(String column) {
        return Stream.of(
                        checks.stream().map(Check::columns),
                        uniques.stream().map(Unique::columns),
                        foreignKeys.stream().map(ForeignKey::childColumns))
                .flatMap(Function.identity())
                .anyMatch(columns -> columns.contains(column));
    }

    /** The foreign keys that point into the table itself. */
    public List<ForeignKey> ownKeys() {
        return foreignKeys.stream()
                .filter(key -> key.parent().equals(key.child()))
                .toList();
    }
}
