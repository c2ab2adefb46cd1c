package dev.steelyard.catalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table demands of its rows, beside the NOT NULLs and lengths of its columns. Whatever is not listed here is still
 * enforced by the database, which then fails the run instead of rejecting the row.
 *
 * @param defaults by column, the SQL of each default that can be evaluated without side effects
 * @param mended whether a trigger may change a row before these rules see it
 */
public record Rules(
        List<Check> checks,
        List<Unique> uniques,
        List<ForeignKey> foreignKeys,
        Map<String, String> defaults,
        boolean mended) {
    public static final Rules NONE = new Rules(List.of(), List.of(), List.of(), Map.of(), false);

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
            boolean nullsCollide) {}
}
