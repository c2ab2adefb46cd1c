package dev.steelyard.plan;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ForeignKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fails a write that would take a row from under another table's, or cascade into that table. */
final class Orphans {
    private Orphans() {}

    /** The conditions on {@code t} select the rows that go. */
    static void checkDeletes(Target target, List<String> conditions) {
        target.change.table().referencedBy().forEach(key -> check(target, key, conditions, "rows to delete"));
    }

    /** The conditions pair {@code t} with the row of {@code source s} that updates these columns. */
    static void checkUpdates(Target target, String source, List<String> conditions, List<Column> updated) {
        for (ForeignKey key : target.change.table().referencedBy()) {
            List<Column> touched = updated.stream()
                    .filter(column -> key.parentColumns().contains(column.name()))
                    .toList();
            if (!touched.isEmpty()) {
                List<String> changing = new ArrayList<>(conditions);
                changing.add(target.differs("t", "s", touched));
                check(target, key, List.of(Target.exists(source + " s", changing)), "keys to change");
            }
        }
    }

    private static void check(Target target, ForeignKey key, List<String> conditions, String what) {
        Map<String, String> shown = new LinkedHashMap<>();
        List<String> list = new ArrayList<>();
        List<String> refers = new ArrayList<>();
        for (int index = 0; index < key.childColumns().size(); index++) {
            String parent = "t." + target.name(key.parentColumns().get(index));
            shown.put("key_" + index, key.parentColumns().get(index));
            list.add(parent + " as key_" + index);
            refers.add("k." + target.name(key.childColumns().get(index)) + " = " + parent);
        }
        List<String> all = new ArrayList<>(conditions);
        all.add(Target.exists(target.table(key.child()) + " k", refers));
        String rows =
                Layout.clause("select", list) + "\nfrom " + target.table() + " t\nwhere " + Layout.conjunction(all);
        Assertions.noRows(
                target.slot,
                target.site,
                target.change.step(),
                what + " that " + key.child() + " refers to through " + key.name(),
                rows,
                shown);
    }
}
