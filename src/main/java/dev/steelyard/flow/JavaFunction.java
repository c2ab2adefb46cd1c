package dev.steelyard.flow;

import org.jspecify.annotations.Nullable;

/**
 * An entry under {@code functions:}.
 *
 * @param target null if the entry or the classpath has a mistake, which has been reported
 */
public record JavaFunction(Text name, @Nullable Target target) {
    public record Target(Text className, Text method, boolean threadSafe, Classpath classpath) {}
}
