package dev.steelyard.flow;

import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.diagnostic.Span;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code functions:} and {@code classpath:}. */
final class JavaFunctionReader {
    private static final Words KEYS = Words.of("class", "method", "thread_safe");

    private JavaFunctionReader() {}

    static List<JavaFunction> read(Settings flow, Path file, Map<String, String> environment, Diagnostics diagnostics) {
        Scope listed = Scope.of("the classpath", diagnostics);
        Variables variables = new Variables(environment, listed);
        Optional<Value> paths = flow.find("classpath").filter(value -> !value.isBlank());
        List<Text> written = paths.stream()
                .flatMap(value -> value.in(listed).items().stream())
                .map(item -> variables.fill(item.text()))
                .toList();
        Classpath classpath = Classpath.find(
                listed.isBroken() ? List.of() : written,
                paths.map(Value::span).orElse(Span.whole(file.toString())),
                file.toAbsolutePath().resolveSibling(""),
                listed);
        return flow.find("functions").filter(value -> !value.isBlank()).stream()
                .flatMap(value -> value.entries("{name: {class: ..., method: ...}}").stream())
                .map(entry -> function(entry, classpath, listed.isBroken(), diagnostics))
                .toList();
    }

    private static JavaFunction function(
            Value.Entry entry, Classpath classpath, boolean unusable, Diagnostics diagnostics) {
        Text name = entry.key();
        Scope scope = Scope.of("the function \"" + name.value() + "\"", diagnostics);
        Settings settings = entry.value().in(scope).called("its settings").settings(KEYS);
        JavaFunction.Target target = new JavaFunction.Target(
                settings.get("class").text(),
                settings.find("method").map(Value::text).orElse(name),
                settings.flag("thread_safe"),
                classpath);
        return new JavaFunction(name, scope.isBroken() || unusable ? null : target);
    }
}
