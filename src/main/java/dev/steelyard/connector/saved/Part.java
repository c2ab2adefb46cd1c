package dev.steelyard.connector.saved;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.site.NotSaved;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place in a catalog file. Asking it for what it does not hold reports the file as damaged, with the path to it. */
final class Part {
    private final String file;
    private final String path;
    private final JsonNode json;
    private final Set<String> asked = new HashSet<>();

    Part(String file, String path, JsonNode json) {
        this.file = file;
        this.path = path;
        this.json = json;
    }

    Part get(String key) {
        asked.add(key);
        return new Part(file, path.isEmpty() ? key : path + "." + key, json.path(key));
    }

    /** Reads an object. A key that the reader has not asked for would be a fact lost, so it is refused. */
    <T> T object(Function<Part, T> read) {
        expect(json.isObject(), "an object");
        T result = read.apply(this);
        json.fieldNames().forEachRemaining(key -> {
            if (!asked.contains(key)) {
                throw get(key).damaged("is not a key of this format");
            }
        });
        return result;
    }

    <T> Optional<T> ifPresent(Function<Part, T> read) {
        return json.isMissingNode() || json.isNull() ? Optional.empty() : Optional.of(read.apply(this));
    }

    <T extends @Nullable Object> List<T> list(Function<Part, T> read) {
        expect(json.isArray() || json.isMissingNode(), "a list");
        return IntStream.range(0, json.size())
                .mapToObj(index -> read.apply(new Part(file, path + "[" + index + "]", json.get(index))))
                .toList();
    }

    <T> List<T> objects(Function<Part, T> read) {
        return list(item -> item.object(read));
    }

    <T> Map<String, T> map(Function<Part, T> read) {
        expect(json.isObject() || json.isMissingNode(), "an object");
        Map<String, T> map = new TreeMap<>();
        json.fieldNames().forEachRemaining(key -> map.put(key, read.apply(get(key))));
        return map;
    }

    String text() {
        expect(json.isTextual(), "text");
        return json.textValue();
    }

    @Nullable
    String textOrNull() {
        return ifPresent(Part::text).orElse(null);
    }

    List<String> texts() {
        return list(Part::text);
    }

    boolean flag() {
        expect(json.isBoolean() || json.isMissingNode(), "true or false");
        return json.booleanValue();
    }

    double number() {
        expect(json.isNumber() && Double.isFinite(json.doubleValue()), "a number");
        return json.doubleValue();
    }

    double amount() {
        expect(number() >= 0, "0 or more");
        return number();
    }

    double amountOr(double unknown) {
        return ifPresent(Part::amount).orElse(unknown);
    }

    <T> T oneOf(List<T> choices, Function<T, String> name) {
        String given = text();
        return choices.stream()
                .filter(choice -> name.apply(choice).equals(given))
                .findFirst()
                .orElseThrow(
                        () -> damaged("is none of " + choices.stream().map(name).toList()));
    }

    <T extends Enum<T>> T choice(Class<T> type) {
        return oneOf(List.of(type.getEnumConstants()), Entries::label);
    }

    void expect(boolean holds, String what) {
        if (!holds) {
            throw damaged(json.isMissingNode() ? "is missing" : "should be " + what);
        }
    }

    private InvalidFlowException damaged(String complaint) {
        return new InvalidFlowException(
                Span.whole(file), Code.BAD_CATALOG, "the catalog is damaged: " + path + " " + complaint, NotSaved.HINT);
    }
}
