package dev.steelyard.flow;

import dev.steelyard.diagnostic.Code;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the operations that route, number and reshape a stream. */
final class ShapeReader {
    private static final Words SERIES = Words.of("as", "start", "stop", "increment");
    private static final Words PIVOT = Words.of("by", "on", "values", "compute");
    private static final Words UNPIVOT = Words.of("columns", "name", "value");
    private static final Words RANK = Words.of("by", "order_by", "top", "as");
    private static final Words SEQUENCE = Words.of("as", "order_by", "start", "increment", "continue");
    private static final Words COUNTER = Words.of("connection", "table", "column");

    private ShapeReader() {}

    static Operation route(Value body) {
        List<Operation.Assignment> lanes = ColumnLists.expressions(body);
        Set<String> names = new HashSet<>();
        for (Operation.Assignment lane : lanes) {
            String name = lane.name().text();
            if (name.equals(Route.DEFAULT) || !names.add(name)) {
                body.scope()
                        .fail(
                                lane.name().span(),
                                Code.DUPLICATE_NAME,
                                "already has an output \"" + name + "\"",
                                name.equals(Route.DEFAULT)
                                        ? "it gets the rows that no condition takes, so leave it out"
                                        : "rename one");
            }
        }
        return new Route(lanes);
    }

    static Operation series(Value body) {
        Settings settings = body.settings(SERIES);
        return new Reshaping.Series(
                settings.get("as").name(),
                settings.get("start").text(),
                settings.get("stop").text(),
                settings.textOrNull("increment"));
    }

    static Operation unnest(Value body) {
        List<Operation.Assignment> arrays = ColumnLists.expressions(body);
        if (arrays.size() > 1) {
            body.scope()
                    .fail(
                            arrays.get(1).name().span(),
                            Code.BAD_VALUE,
                            "has a second array",
                            "give each its own unnest step, which pairs every element with every other");
        }
        return arrays.size() == 1 ? new Reshaping.Unnest(arrays.get(0)) : new Operation.Broken();
    }

    static Operation pivot(Value body) {
        Settings settings = body.settings(PIVOT);
        List<Operation.Assignment> values = settings.get("values").each(ShapeReader::pivoted).stream()
                .flatMap(List::stream)
                .toList();
        return new Reshaping.Pivot(
                ColumnLists.groups(settings, "by"),
                settings.get("on").text(),
                values,
                settings.get("compute").text());
    }

    /** A value that stands alone also names its column. */
    private static List<Operation.Assignment> pivoted(Value item) {
        if (!item.isMapping()) {
            return List.of(new Operation.Assignment(item.name(), item.literal()));
        }
        return item.pairs("{new_column: value}").stream()
                .map(entry -> new Operation.Assignment(
                        Name.of(entry.key()), entry.value().literal()))
                .toList();
    }

    static Operation unpivot(Value body) {
        Settings settings = body.settings(UNPIVOT);
        return new Reshaping.Unpivot(
                ColumnLists.picks(settings.get("columns")),
                nameOr(settings, "name", "name", body),
                nameOr(settings, "value", "value", body));
    }

    static Operation rank(Value body) {
        Settings settings = body.settings(RANK);
        return new Numbering.Rank(
                settings.list("by", Value::name),
                settings.get("order_by").each(ColumnLists::ordering),
                settings.find("top").map(TransformReader::limit).orElse(null),
                nameOr(settings, "as", "rank", body));
    }

    static Operation sequence(Value body, Mentions mentions) {
        Settings settings = body.settings(SEQUENCE);
        return new Numbering.Sequence(
                settings.get("as").name(),
                settings.list("order_by", ColumnLists::ordering),
                settings.textOrNull("start"),
                settings.textOrNull("increment"),
                settings.find("continue")
                        .map(counter -> counter.settings(COUNTER))
                        .map(counter -> new Numbering.Counter(
                                mentions.connection(counter.get("connection")),
                                counter.get("table").text(),
                                counter.get("column").name()))
                        .orElse(null));
    }

    private static Name nameOr(Settings settings, String key, String otherwise, Value body) {
        return settings.find(key).map(Value::name).orElse(new Name(otherwise, false, body.owner()));
    }
}
