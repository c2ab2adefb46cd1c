package dev.steelyard.connector.saved;

import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that planning a flow learns from outside its files.
 *
 * @param sites by the name of a connection that reaches each
 * @param files by the path or glob of their read
 * @param costs by site, the engine included: the constants that were measured, by their keys in the dialect files
 */
public record Snapshot(
        Map<String, Link> connections,
        Map<String, SiteFacts> sites,
        Map<String, FileFacts> files,
        Map<String, Map<String, Double>> costs) {
    /**
     * The settings of a connection that reach a plan or a script.
     *
     * @param initSql as it was written, since a variable may hold a secret
     * @param dialectFile from the flow's folder
     */
    public record Link(
            String site,
            @Nullable String stagingSchema,
            @Nullable String initSql,
            @Nullable String dialectFile) {}

    /** The files of one read. If it declared its columns, they may have others too. */
    public record FileFacts(
            List<String> names,
            List<Field> columns,
            boolean declared,
            double rows,
            Map<String, ColumnStatistics> statistics) {}

    public static Snapshot read(Path file) {
        return SnapshotReader.read(file);
    }

    /** Without samples, the statistics that quote rows are left out. */
    public String json(boolean withSamples) {
        return new SnapshotWriter(withSamples).write(this);
    }
}
