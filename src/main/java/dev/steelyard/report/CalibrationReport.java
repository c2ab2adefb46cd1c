package dev.steelyard.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steelyard.dialect.Cost;
import dev.steelyard.site.Site;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The cost constants that were measured at each site. */
public final class CalibrationReport {
    private CalibrationReport() {}

    public static String text(Map<Site, Map<Cost, Double>> sites, Path file) {
        TextTable table = new TextTable(
                Stream.concat(Stream.of("nanoseconds"), sites.keySet().stream().map(Site::name))
                        .toList(),
                column -> column > 0);
        for (Cost cost : Cost.values()) {
            Stream<String> cells = sites.values().stream()
                    .map(costs -> Optional.ofNullable(costs.get(cost))
                            .map(value -> String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value))
                            .orElse("-"));
            if (sites.values().stream().anyMatch(costs -> costs.containsKey(cost))) {
                table.add(Stream.concat(Stream.of(cost.key()), cells).toList());
            }
        }
        return table + "\nA constant with a dash, or with no row, keeps the dialect's value.\nSaved in " + file + ".\n";
    }

    public static String json(Map<Site, Map<Cost, Double>> sites, Path file) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("file", file.toString());
        ObjectNode all = json.putObject("sites");
        sites.forEach((site, costs) -> {
            ObjectNode entry = all.putObject(site.name());
            costs.forEach((cost, value) -> entry.put(cost.key(), value));
        });
        return json.toPrettyString() + "\n";
    }
}
