package dev.steelyard.flow;

import dev.steelyard.diagnostic.Span;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A connection, with its environment variables filled in.
 *
 * @param folder that of the file which holds it, where relative paths start
 */
public record Connection(
        String name,
        Span span,
        Path folder,
        String url,
        @Nullable String user,
        @Nullable String password,
        Map<String, String> properties,
        @Nullable Text initSql,
        @Nullable Name stagingSchema,
        @Nullable Driver driver) {
    /**
     * A JDBC driver of the user's.
     *
     * @param dialect the name of a dialect, or the path of its file
     */
    public record Driver(
            Classpath jars,
            @Nullable Text className,
            @Nullable Text dialect) {}

    /** The URL and the properties can hold a password too. */
    @Override
    public String toString() {
        return name;
    }
}
