package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.Table;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Write;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Checks a write's settings for partitions against the way in which its table is partitioned. */
final class PartitionSettings {
    private final Site site;
    private final Table table;
    private final List<Column> filled;

    PartitionSettings(Site site, Table table, List<Column> filled) {
        this.site = site;
        this.table = table;
        this.filled = filled;
    }

    void check(Write write) {
        if (write.mode() == Write.Mode.REPLACE_PARTITIONS
                && write.partitioning().replaceBy().isEmpty()) {
            PartitionKey key = key().orElseThrow(() -> new Misuse(
                    Code.MISSING_KEY,
                    "needs replace_by, since " + table.name() + " has no partitions",
                    "add replace_by: [column, ...]"));
            if (key.collated()) {
                throw new Misuse(
                        Code.UNSUPPORTED,
                        "cannot replace partitions whose text key has a collation of its own",
                        "use replace_by, or mode: replace with where");
            }
            key.columns().forEach(this::needs);
        }
        if (write.partitioning().every() != null) {
            Column range = range("partition_every");
            if (!range.type().kind().hasDate()) {
                throw new Misuse(
                        Code.TYPE_CLASH,
                        "has partition_every, but the partition key \"" + range.name()
                                + "\" is not a date or a timestamp",
                        null);
            }
            needs(range);
        }
    }

    /** The bound of drop_partitions_below, as a value that compares with the key. */
    RexNode bound(RexNode given) {
        Column range = range("drop_partitions_below");
        Kind key = range.type().kind();
        Kind kind = Types.of(given).kind();
        if (!key.hasDate() && !key.isExact()) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "has drop_partitions_below, which needs a partition key of dates, timestamps or exact numbers",
                    null);
        }
        if (kind != Kind.TEXT && !(key.hasDate() ? kind.hasDate() : kind.isExact())) {
            throw new Misuse(
                    Code.TYPE_CLASH,
                    "has a drop_partitions_below of type " + kind.label() + ", but the partition key \"" + range.name()
                            + "\" is of type " + key.label(),
                    null);
        }
        return kind == Kind.TEXT ? Casts.cast(given, range.type()) : given;
    }

    private Optional<PartitionKey> key() {
        return site.catalog().partitionKey(table);
    }

    private Column range(String setting) {
        if (key().map(PartitionKey::numbering).isPresent()) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "has " + setting + ", but " + site.dialect().title()
                            + " cannot change partitions within a transaction",
                    "remove it, and add or drop the partitions before or after the run");
        }
        return key().orElseThrow(() -> new Misuse(
                        Code.BAD_VALUE, "has " + setting + ", but " + table.name() + " has no partitions", "remove it"))
                .range()
                .orElseThrow(() -> new Misuse(
                        Code.BAD_VALUE,
                        "has " + setting + ", but " + table.name() + " is not partitioned by ranges of one column",
                        "remove it"));
    }

    private void needs(Column column) {
        if (!filled.contains(column)) {
            throw new Misuse(
                    Code.UNKNOWN_COLUMN,
                    "does not write \"" + column.name() + "\", which decides the partition of a row",
                    "add it to the stream before the write");
        }
    }
}
