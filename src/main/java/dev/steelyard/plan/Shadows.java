package dev.steelyard.plan;

import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Site;
import java.util.HashMap;
import java.util.Map;

/**
 * In a rehearsal, stands copies in for the targets that later steps must see changed. The load's own statements then run
 * on the copy, so that nothing is worked out in a second way.
 */
final class Shadows {
    private final Map<Site, Map<TableName, TableName>> copies = new HashMap<>();

    /** The table that stands for this one from now on. */
    TableName of(Site site, TableName table) {
        return copies.getOrDefault(site, Map.of()).getOrDefault(table, table);
    }

    boolean has(Site site, TableName table) {
        return !of(site, table).equals(table);
    }

    void add(Site site, TableName table, TableName copy) {
        copies.computeIfAbsent(site, none -> new HashMap<>()).put(table, copy);
    }
}
