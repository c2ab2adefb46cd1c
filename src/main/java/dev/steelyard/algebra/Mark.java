package dev.steelyard.algebra;

import com.google.common.hash.Hashing;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.TableName;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far an incremental read has come for the targets in one database, as that database has it stored.
 *
 * @param schema where the state tables are, or will be
 * @param installed whether they are there
 * @param query gives the stored value, once they are
 * @param value as text; absent until a run has committed a row
 */
public record Mark(
        Key key,
        String schema,
        boolean installed,
        String query,
        @Nullable String value) {
    /** What a mark is known by, and the read that uses it. */
    public record Key(Step step, Site site, String source, Column column, List<TableName> targets) {
        public String targetList() {
            return targets.stream().map(TableName::toString).sorted().collect(Collectors.joining(", "));
        }

        /** Stored marks are found by this, so it must never be worked out differently. */
        public String id() {
            String known = String.join("\n", source, column.name(), targetList());
            return Hashing.sha256()
                    .hashString(known, StandardCharsets.UTF_8)
                    .toString()
                    .substring(0, 32);
        }
    }

    public Mark at(@Nullable String other) {
        return new Mark(key, schema, installed, query, other);
    }
}
