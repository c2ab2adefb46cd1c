package dev.steelyard.plan;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Scan;
import dev.steelyard.catalog.Table;
import java.util.List;

/** Knows whether writes can change what a read sees. A read must see its site as it was when the run began. */
record Interference(List<Effect> effects) {
    boolean disturbs(List<Scan> scans, int after) {
        return effects.subList(0, after).stream()
                .anyMatch(
                        effect -> effect instanceof Load load && scans.stream().anyMatch(scan -> disturbs(load, scan)));
    }

    private static boolean disturbs(Load load, Scan scan) {
        return load.site().equals(scan.source().site())
                && (load.table().form() != Table.Form.PLAIN
                        || scan.table()
                                .filter(table -> table.form() != Table.Form.INDIRECT
                                        && !table.name().equals(load.table().name()))
                                .isEmpty());
    }
}
