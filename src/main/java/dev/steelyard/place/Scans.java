package dev.steelyard.place;

import com.google.common.base.Suppliers;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns what the catalogs say of a graph's reads into estimates. */
final class Scans {
    private static final double GROWING_SHARE = 0.1;

    /** The rows of the table that a column's foreign key points at, if the flow reads that one too. */
    private final Map<List<Object>, Double> parentRows = new HashMap<>();

    Scans(Graph graph) {
        for (Node node : graph.nodes()) {
            if (node.rel() instanceof Scan scan
                    && scan.source() instanceof Source.OfTable parent
                    && parent.table().rows() > 0) {
                for (ForeignKey key : parent.table().referencedBy()) {
                    if (key.childColumns().size() == 1) {
                        parentRows.put(
                                id(
                                        parent.site(),
                                        key.child(),
                                        key.childColumns().get(0)),
                                parent.table().rows());
                    }
                }
            }
        }
    }

    Estimate of(Scan scan, double rows) {
        Statistic statistic = scan.statistic();
        List<ImmutableBitSet> keys = Objects.requireNonNullElse(statistic.getKeys(), List.of());
        Profile.Origin origin = new Profile.Origin(Math.max(1, rows));
        double stretch = stretch(scan.source());
        List<Profile> columns = new ArrayList<>();
        for (Column column : scan.source().columns()) {
            ColumnStatistics sampled = column.statistics();
            double parent = parentRows.isEmpty()
                    ? 0
                    : scan.table()
                            .map(table -> parentRows.get(id(scan.source().site(), table.name(), column.name())))
                            .orElse(0.0);
            double known = keys.contains(ImmutableBitSet.of(columns.size()))
                    ? origin.rows
                    : sampled.distinctValues() > 0 ? grown(sampled.distinctValues(), statistic, rows) : parent;
            double distinct = known > 0 ? Math.max(1, Math.min(known, origin.rows)) : 0;
            double bytes = sampled.averageBytes() > 0
                    ? sampled.averageBytes() * (1 - Math.max(0, sampled.nullShare()))
                    : Defaults.bytes(column.type()) * (Defaults.variesInSize(column.type()) ? stretch : 1);
            columns.add(new Profile(
                    distinct,
                    distinct,
                    column.notNull() ? 0 : sampled.nullShare(),
                    bytes,
                    origin,
                    Suppliers.memoize(
                            () -> Distribution.of(sampled, column.type().kind()))));
        }
        return new Estimate(rows, columns, keys);
    }

    /** A run may have counted more rows than the catalog knows of. A column of mostly different values has grown with them. */
    private static double grown(double distinct, Statistic statistic, double rows) {
        double listed = Objects.requireNonNullElse(statistic.getRowCount(), rows);
        return distinct > listed * GROWING_SHARE ? distinct * Math.max(1, rows / Math.max(1, listed)) : distinct;
    }

    /** The factor by which a query's texts make up the width that its database expects of a row. */
    private static double stretch(Source source) {
        int width = source instanceof Source.OfQuery query
                ? query.estimate().map(QueryEstimate::rowBytes).orElse(0)
                : 0;
        double fixed = 0;
        double varying = 0;
        for (Column column : source.columns()) {
            boolean varies = Defaults.variesInSize(column.type());
            varying += varies ? Defaults.bytes(column.type()) : 0;
            fixed += varies ? 0 : Defaults.bytes(column.type());
        }
        return width > 0 && varying > 0 ? Math.max(0.1, (width - fixed) / varying) : 1;
    }

    private static List<Object> id(Site site, TableName table, String column) {
        return List.of(site.name(), table.toString(), column);
    }
}
