package dev.steelyard.flow;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Loads a table, whose name may hold {@code ${parameter}}.
 *
 * @param where the part of the table that a replace covers
 */
public record Write(
        Text connection,
        Text table,
        Mode mode,
        @Nullable Text where,
        boolean create,
        Matching matching,
        Partitioning partitioning,
        Method method,
        @Nullable Text beforeSql,
        @Nullable Text afterSql)
        implements Operation {

    public enum Mode {
        APPEND,
        REPLACE,
        MERGE,
        UPDATE,
        DELETE,
        APPLY,
        REPLACE_PARTITIONS;

        /** Whether each row is matched to the table's by its key. */
        public boolean isKeyed() {
            return this == MERGE || this == UPDATE || this == DELETE || this == APPLY;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** An empty list stands for the default: the primary key, and every column. */
    public record Matching(
            List<Name> keys,
            List<Name> compare,
            boolean deleteMissing,
            @Nullable Name changeColumn,
            @Nullable Name latestBy) {}

    public record Partitioning(
            List<Name> replaceBy,
            @Nullable Period every,
            @Nullable Text dropBelow) {}

    public enum Period {
        DAY,
        MONTH,
        YEAR
    }

    /** Settings that change how fast the rows arrive, but not which do. */
    public record Method(Constraints constraints, Use staging, Use bulk) {}

    public enum Constraints {
        AUTO,
        KEEP,
        SUSPEND
    }

    public enum Use {
        AUTO,
        ALWAYS,
        NEVER
    }
}
