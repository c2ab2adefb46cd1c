package dev.steelyard.dialect;

import com.google.common.base.Suppliers;
import dev.steelyard.catalog.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A dialect's function entries. An entry both permits an operation and spells it. */
final class Functions {
    /** An entry with no spelling withdraws what a broader or an inherited one permits. */
    private record Entry(Signature signature, Supplier<Optional<Spelling>> spelling) {}

    private final Map<String, List<Entry>> byName = new HashMap<>();

    /** Takes the files from the most specific to the most general, which is the order in which they are searched. */
    Functions(List<DialectFile> files, Function<DataType, String> typeNames) {
        for (DialectFile file : files) {
            List<Entry> entries = new ArrayList<>();
            file.section("function.").forEach((key, text) -> {
                Signature signature = file.parsed("function." + key, () -> checked(Signature.parse(key), text));
                entries.add(new Entry(
                        signature,
                        Suppliers.memoize(
                                () -> text.isEmpty() ? Optional.empty() : Optional.of(new Spelling(text, typeNames)))));
            });
            entries.sort(Comparator.comparingInt(entry -> entry.signature().breadth()));
            for (Entry entry : entries) {
                byName.computeIfAbsent(entry.signature().name(), name -> new ArrayList<>())
                        .add(entry);
            }
        }
    }

    Optional<Spelling> find(String name, List<DataType> arguments, DataType result) {
        return byName.getOrDefault(name, List.of()).stream()
                .filter(entry -> entry.signature().accepts(arguments, result))
                .findFirst()
                .flatMap(entry -> entry.spelling().get());
    }

    private static Signature checked(Signature signature, String text) {
        Spelling.strayHole(text, signature.parameters().size()).ifPresent(hole -> {
            throw new IllegalArgumentException("nothing fills " + hole);
        });
        return signature;
    }
}
