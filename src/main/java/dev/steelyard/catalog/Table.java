package dev.steelyard.catalog;

import java.util.List;

/**
 * A table or view.
 *
 * @param uniqueKeys the column names of each valid, immediate, whole-table unique key or index, the primary key first
 * @param indexes the column names of each whole-table index, in order
 * @param referencedBy the foreign keys of other tables that point at this one
 * @param rows the database's estimate, never a count by scan; negative if it has none
 */
public record Table(
        TableName name,
        Form form,
        List<Column> columns,
        List<List<String>> uniqueKeys,
        List<List<String>> indexes,
        List<ForeignKey> referencedBy,
        double rows,
        TableStatistics statistics) {
    public Table(
            TableName name,
            Form form,
            List<Column> columns,
            List<List<String>> uniqueKeys,
            List<List<String>> indexes,
            List<ForeignKey> referencedBy,
            double rows) {
        this(name, form, columns, uniqueKeys, indexes, referencedBy, rows, TableStatistics.NONE);
    }

    public Table {
        columns = List.copyOf(columns);
        uniqueKeys = List.copyOf(uniqueKeys);
        indexes = List.copyOf(indexes);
        referencedBy = List.copyOf(referencedBy);
    }

    public enum Form {
        /** Its rows change only through statements that name it, and writing it changes no other table. */
        PLAIN,
        /** It has or is a partition, takes part in inheritance, or has triggers. A bulk load still works. */
        ENTANGLED,
        /** A view, a foreign or linked table, or one with rules, row security or grants by column: only plain SQL is safe on it. */
        INDIRECT
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public Table named(TableName other) {
        return new Table(other, form, columns, uniqueKeys, indexes, referencedBy, rows, statistics);
    }
}
