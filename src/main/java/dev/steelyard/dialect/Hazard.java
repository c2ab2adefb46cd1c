package dev.steelyard.dialect;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.List;
import java.util.Set;

/**
 * A setting under which a database stops giving the language's answers.
 *
 * @param query gives one boolean, which is true if the database has the setting
 * @param affects names of functions, {@code text} for all that take text, or {@code *}
 */
public record Hazard(String query, Set<String> affects, String reason) {
    boolean touches(String function, List<DataType> arguments) {
        return affects.contains("*")
                || affects.contains(function)
                || (affects.contains("text") && arguments.stream().anyMatch(type -> type.kind() == Kind.TEXT));
    }
}
