package dev.steelyard.connector.saved;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Streams;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JSON object that is being written. What is absent, false or empty is left out, so that the rest stands out. */
final class Entries {
    private static final int WIDTH = 140;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ObjectNode node = NODES.objectNode();

    /** The value is text, a number, a truth value, an enum, entries, or a list or a map of those. */
    Entries put(String key, @Nullable Object value) {
        JsonNode json = json(value);
        if (!json.isNull() && !Boolean.FALSE.equals(value) && !(json.isContainerNode() && json.isEmpty())) {
            node.set(key, json);
        }
        return this;
    }

    Entries putUnless(String key, double value, double unknown) {
        return put(key, value == unknown ? null : value);
    }

    /** What fits on a line takes one, so that a change to a column is a change to its line. */
    String text() {
        return laidOut(node, "") + "\n";
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static JsonNode json(@Nullable Object value) {
        if (value instanceof Entries entries) {
            return entries.node;
        }
        if (value instanceof Collection<?> items) {
            return NODES.arrayNode().addAll(items.stream().map(Entries::json).toList());
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = NODES.objectNode();
            new TreeMap<>(map).forEach((key, item) -> object.set(key.toString(), json(item)));
            return object;
        }
        if (value instanceof Number number) {
            return number.doubleValue() == (double) number.longValue()
                    ? NODES.numberNode(number.longValue())
                    : NODES.numberNode(number.doubleValue());
        }
        if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        }
        return value == null
                ? NODES.nullNode()
                : NODES.textNode(value instanceof Enum<?> constant ? label(constant) : value.toString());
    }

    private static String laidOut(JsonNode json, String indent) {
        if (!json.isContainerNode()) {
            return json.toString();
        }
        String deeper = indent + "  ";
        List<String> parts = json.isArray()
                ? Streams.stream(json).map(item -> laidOut(item, deeper)).toList()
                : json.properties().stream()
                        .map(entry -> new TextNode(entry.getKey()) + ": " + laidOut(entry.getValue(), deeper))
                        .toList();
        String line = String.join(", ", parts);
        boolean hasRows = json.isArray() && json.size() > 1 && json.get(0).isObject();
        String body = line.length() <= WIDTH && !line.contains("\n") && !hasRows && !indent.isEmpty()
                ? line
                : "\n" + deeper + String.join(",\n" + deeper, parts) + "\n" + indent;
        return json.isArray() ? "[" + body + "]" : "{" + body + "}";
    }
}
