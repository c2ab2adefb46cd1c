package dev.steelyard.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key, foreign key, check or index, as something that a load might lift and restore.
 *
 * @param spelled in the database's own SQL
 * @param parent the table that a foreign key refers to, which lifting it locks too
 * @param deferrable whether checks on its table or its parent may be put off until the commit
 * @param obstacle why it must stay in force, if it must
 */
public record Definition(
        String name,
        Kind kind,
        String spelled,
        List<String> columns,
        @Nullable String comment,
        @Nullable TableName parent,
        boolean deferrable,
        @Nullable String obstacle) {

    /** In the order in which they are restored. */
    public enum Kind {
        INDEX,
        CHECK,
        FOREIGN_KEY
    }
}
