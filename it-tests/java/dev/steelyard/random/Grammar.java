package dev.steelyard.random;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The forms of it-tests/random/grammar.txt, by section. */
final class Grammar {
    private static final ListMultimap<String, String> SECTIONS = read();

    /** The common types come up more often. */
    static final List<String> TYPES = Splitter.on(' ')
            .splitToList(
                    "int int int int text text text text dec dec bool bool date date ts num dbl big wide zoned time");

    private Grammar() {}

    static List<String> forms(String section) {
        return SECTIONS.get(section);
    }

    private static ListMultimap<String, String> read() {
        ListMultimap<String, String> sections = ArrayListMultimap.create();
        String section = "";
        try {
            for (String line : Files.readAllLines(Path.of("it-tests", "random", "grammar.txt"))) {
                if (line.startsWith("[")) {
                    section = line.substring(1, line.length() - 1);
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    sections.putAll(section, Splitter.on(" ; ").split(line));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sections;
    }
}
