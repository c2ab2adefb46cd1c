package dev.steelyard.plan;

import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Speller;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.dialect.Sql;
import dev.steelyard.flow.Write;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/**
 * What a write does to its table, whatever its mode is called.
 *
 * @param keys by which rows are matched to the table's; none if they are only added
 * @param covered the conditions on {@code t} for the rows that make way; empty for all of them, absent for none
 * @param rewrites whether a matched row is updated even if it does not differ, and loses what the stream lacks
 */
record Intent(Write.Mode mode, List<Column> keys, Optional<List<String>> covered, boolean rewrites) {
    static Intent of(Target target, Load load) {
        Write.Mode mode = load.write().mode();
        if (mode.isKeyed()) {
            return new Intent(
                    mode,
                    load.matching().keys(),
                    load.write().matching().deleteMissing() ? Optional.of(List.of()) : Optional.empty(),
                    false);
        }
        if (mode != Write.Mode.REPLACE || load.missing()) {
            return new Intent(mode, List.of(), Optional.empty(), false);
        }
        RexNode where = load.where();
        List<Column> all = load.table().columns();
        List<String> covered = where == null
                ? List.of()
                : List.of(new Speller(target.dialect)
                        .spell(where, column -> Sql.atom(target.value("t", all.get(column))))
                        .within(Sql.Binding.OPERATOR));
        List<Column> referenced = referencedKey(load);
        return new Intent(
                referenced.isEmpty() ? mode : Write.Mode.MERGE,
                referenced,
                Optional.of(covered),
                !referenced.isEmpty());
    }

    boolean isKeyed() {
        return !keys.isEmpty();
    }

    Intent covering(List<String> conditions) {
        return new Intent(mode, keys, Optional.of(conditions), rewrites);
    }

    /** In a table that refers to itself, a row can go only after its children have been given another parent. */
    boolean deletesLast(Load load) {
        return isKeyed() && !load.rules().ownKeys().isEmpty();
    }

    /**
     * Deleting a row that another table refers to would fail or cascade even if it came back, so it is updated in place.
     * It is found by a key without NULLs: one that is referred to if possible, and the primary key first.
     */
    private static List<Column> referencedKey(Load load) {
        List<ForeignKey> children = load.table().referencedBy();
        List<Column> usable = load.columns().stream().filter(Column::notNull).toList();
        return load.table().uniqueKeys().stream()
                .filter(key -> !children.isEmpty() && Verdicts.covers(usable, key))
                .min(Comparator.comparing(key -> children.stream()
                        .noneMatch(child -> Set.copyOf(child.parentColumns()).equals(Set.copyOf(key)))))
                .map(key -> usable.stream()
                        .filter(column -> key.contains(column.name()))
                        .toList())
                .orElse(List.of());
    }
}
