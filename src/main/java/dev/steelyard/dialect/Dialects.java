package dev.steelyard.dialect;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds dialect files and templates: first in the user's folders, if there are any, and then in the jar. */
public final class Dialects {
    private final @Nullable Path userDialects;
    private final @Nullable Path userTemplates;
    private final Map<String, Dialect> loaded = new ConcurrentHashMap<>();

    public Dialects(@Nullable Path userDialects, @Nullable Path userTemplates) {
        this.userDialects = existing(userDialects);
        this.userTemplates = existing(userTemplates);
    }

    public static Dialects builtIn() {
        return new Dialects(null, null);
    }

    public Dialect get(String name) {
        return loaded.computeIfAbsent(name, this::load);
    }

    private Dialect load(String name) {
        List<DialectFile> files = new ArrayList<>();
        Set<String> lineage = new LinkedHashSet<>();
        for (String next = name; next != null && lineage.add(next); ) {
            List<DialectFile> layers = layers(next + ".properties");
            files.addAll(layers);
            next = layers.stream()
                    .map(file -> file.entries().get("extends"))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        lineage.add("default");
        return new Dialect(name, files, template -> template(lineage, template));
    }

    private List<DialectFile> layers(String file) {
        List<DialectFile> layers = new ArrayList<>();
        fromFolder(userDialects, file)
                .ifPresent(text -> layers.add(DialectFile.parse(userDialects + "/" + file, text)));
        fromJar("dialects/" + file).ifPresent(text -> layers.add(DialectFile.parse("dialects/" + file, text)));
        if (layers.isEmpty()) {
            throw new InvalidFlowException(Span.whole(file), Code.BAD_DIALECT, "there is no such dialect file", null);
        }
        return layers;
    }

    private Template template(Set<String> folders, String name) {
        for (String folder : folders) {
            String file = folder + "/" + name + ".sql";
            Optional<String> text = fromFolder(userTemplates, file).or(() -> fromJar("sql-templates/" + file));
            if (text.isPresent()) {
                return new Template(file, text.get());
            }
        }
        throw new IllegalStateException("no template " + name + " in " + folders);
    }

    private static @Nullable Path existing(@Nullable Path folder) {
        if (folder != null && !Files.isDirectory(folder)) {
            throw new InvalidFlowException(
                    Span.whole(folder.toString()), Code.UNREADABLE_FILE, "there is no such folder", null);
        }
        return folder;
    }

    private static Optional<String> fromFolder(@Nullable Path folder, String file) {
        if (folder == null || !Files.exists(folder.resolve(file))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Files.readString(folder.resolve(file)).replace("\uFEFF", ""));
        } catch (IOException e) {
            throw new InvalidFlowException(
                    Span.whole(folder.resolve(file).toString()),
                    Code.UNREADABLE_FILE,
                    "it cannot be read as UTF-8 text",
                    null);
        }
    }

    private static Optional<String> fromJar(String resource) {
        try (InputStream in = Dialects.class.getResourceAsStream("/dev/steelyard/" + resource)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
