package dev.steelyard.site;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/**
 * A public static method of the user's, as the engine calls it.
 *
 * @param function its name in the flow
 * @param sqlName its name in the engine, where its first argument is a text that says which step calls it
 * @param threadSafe whether several threads may be in it at once
 */
public record UserMethod(String function, String sqlName, Method method, boolean threadSafe) {
    public List<JavaType> parameters() {
        return Arrays.stream(method.getParameterTypes())
                .map(type -> JavaType.of(type).orElseThrow())
                .toList();
    }

    public JavaType result() {
        return JavaType.of(method.getReturnType()).orElseThrow();
    }
}
