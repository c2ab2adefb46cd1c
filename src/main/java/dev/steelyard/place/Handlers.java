package dev.steelyard.place;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;

/**
 * Answers Calcite's questions about operators that already have an estimate. The handlers are given to the query as they are,
 * since Calcite's own providers would compile or proxy a class for each kind of metadata at every start.
 */
final class Handlers implements MetadataHandlerProvider {
    private final List<MetadataHandler<?>> handlers;

    Handlers(Function<RelNode, Estimate> estimates) {
        BuiltInMetadata.RowCount.Handler rows =
                (rel, query) -> estimates.apply(rel).rows();
        BuiltInMetadata.Selectivity.Handler shares =
                (rel, query, condition) -> condition == null ? 1 : Conditions.share(condition, estimates.apply(rel));
        BuiltInMetadata.DistinctRowCount.Handler groups = (rel, query, columns, condition) -> {
            Estimate all = estimates.apply(rel);
            return Groups.count(
                    condition == null
                            ? all
                            : Conditions.kept(condition, all, all.rows() * Conditions.share(condition, all)),
                    columns);
        };
        this.handlers = List.of(rows, shares, groups);
    }

    /** A kind of metadata that the estimator does not give has no handler. */
    @Override
    @SuppressWarnings("NullAway")
    public <H extends MetadataHandler<?>> H handler(Class<H> kind) {
        for (MetadataHandler<?> handler : handlers) {
            if (kind.isInstance(handler)) {
                return kind.cast(handler);
            }
        }
        return null;
    }
}
