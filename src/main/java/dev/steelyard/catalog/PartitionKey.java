package dev.steelyard.catalog;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What decides the partition of a row.
 *
 * @param columns all that are read, at any level
 * @param range the column, if the first level is by ranges of just one
 * @param collated whether a column has a collation under which staged text would fall in another partition
 * @param numbering where partitions cannot be swapped in a transaction: SQL over bare column names that gives the number
 *     of a row's range or list partition, or NULL
 */
public record PartitionKey(
        List<Column> columns,
        Optional<Column> range,
        boolean collated,
        @Nullable String numbering) {
    public PartitionKey(List<Column> columns, Optional<Column> range, boolean collated) {
        this(columns, range, collated, null);
    }
}
