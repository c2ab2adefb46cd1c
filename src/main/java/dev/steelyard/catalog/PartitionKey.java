package dev.steelyard.catalog;

import java.util.List;
import java.util.Optional;

/**
 * What decides the partition of a row.
 *
 * @param columns all that are read, at any level
 * @param range the column, if the first level is by ranges of just one
 * @param collated whether a column has a collation under which staged text would fall in another partition
 */
public record PartitionKey(List<Column> columns, Optional<Column> range, boolean collated) {}
