package dev.steelyard.algebra;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;

/** An effect that changes the rows of one table. The first columns of its input are those of {@link #columns}. */
public interface TableChange extends Effect {
    Site site();

    Table table();

    Rules rules();

    /** The columns that the stream fills. */
    List<Column> columns();

    Rejection rejection();

    /**
     * The input's columns that the step passes on, if later steps read its result. That has these columns, then any
     * that the step adds, and last the reason for which a row was rejected.
     */
    List<Integer> passed();

    /** What reports call this kind of change. */
    String mode();

    @Override
    default Optional<Site> destination() {
        return Optional.of(site());
    }

    @Override
    default boolean mayChange(Scan scan) {
        return site().equals(scan.source().site())
                && (table().form() != Table.Form.PLAIN
                        || scan.table()
                                .filter(read -> read.form() != Table.Form.INDIRECT
                                        && !read.name().equals(table().name()))
                                .isEmpty());
    }
}
