package dev.steelyard.algebra;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.Table;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;

/** What a read takes from a site. */
public sealed interface Source {
    Site site();

    List<Column> columns();

    record OfTable(Site site, Table table) implements Source {
        @Override
        public List<Column> columns() {
            return table.columns();
        }
    }

    /** The rows that the effect of the scan's step leaves in a staging table. */
    record OfEffect(Site site, List<Column> columns) implements Source {}

    /** A query in the database's own SQL, with its parameters filled in. */
    record OfQuery(Site site, String sql, List<Column> columns, Optional<QueryEstimate> estimate) implements Source {}
}
