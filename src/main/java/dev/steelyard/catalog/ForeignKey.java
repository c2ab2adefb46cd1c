package dev.steelyard.catalog;

import java.util.List;

/** A foreign key, whose columns pair with the parent's by position. */
public record ForeignKey(
        String name, TableName child, List<String> childColumns, TableName parent, List<String> parentColumns) {
    public ForeignKey {
        childColumns = List.copyOf(childColumns);
        parentColumns = List.copyOf(parentColumns);
    }
}
