package dev.steelyard.algebra;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Table;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Write;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A write to a table.
 *
 * @param input has one column of the right kind for each of {@code columns}
 * @param missing whether the table is yet to be created
 * @param where over the table's columns: the part that a replace covers
 */
public record Load(
        Step step,
        Node input,
        Site site,
        Table table,
        boolean missing,
        List<Column> columns,
        Write.Mode mode,
        @Nullable RexNode where)
        implements Effect {

    @Override
    public Effect withInput(Node other) {
        return new Load(step, other, site, table, missing, columns, mode, where);
    }

    @Override
    public Optional<Site> destination() {
        return Optional.of(site);
    }
}
