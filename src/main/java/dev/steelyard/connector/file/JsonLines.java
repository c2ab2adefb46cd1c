package dev.steelyard.connector.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.site.DataFile;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells each row as a JSON object. Numbers keep every digit, and what JSON has no type for is a string. */
final class JsonLines implements LineFormat {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final List<Field> columns;
    private final List<String> keys;
    private final ValueText values;

    JsonLines(DataFile file, List<Field> columns) {
        this.columns = columns;
        this.keys = columns.stream().map(column -> string(column.name()) + ":").toList();
        this.values = new ValueText(file, '.');
    }

    @Override
    public Optional<String> header() {
        return Optional.empty();
    }

    @Override
    public String line(List<@Nullable Object> row) {
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (int column = 0; column < row.size(); column++) {
            Object value = row.get(column);
            object.add(keys.get(column)
                    + (value == null
                            ? "null"
                            : json(value, columns.get(column).type().kind())));
        }
        return object.toString();
    }

    private String json(Object value, Kind kind) {
        String text = values.of(value);
        if (kind == Kind.OTHER && isNested(text)) {
            return text.replace('\n', ' ').replace('\r', ' ');
        }
        boolean bare = kind.isFloating()
                ? Double.isFinite(((Number) value).doubleValue())
                : kind.isExact() || kind == Kind.BOOLEAN;
        return bare ? text : string(text);
    }

    private static boolean isNested(String text) {
        try {
            return MAPPER.readTree(text).isContainerNode();
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private static String string(String text) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
