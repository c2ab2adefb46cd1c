package dev.steelyard.it;

import com.google.common.base.Splitter;
import dev.steelyard.it.Examples.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A file in it-tests/conformance/databases: how a database holds the examples' rows, and which entries it keeps out. */
record ConformanceProfile(Path file, Map<String, String> settings, List<String> out) {
    private static final String OUT = "out ";

    static ConformanceProfile read(Path file) throws IOException {
        Map<String, String> settings = new HashMap<>();
        List<String> out = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith(OUT)) {
                out.add(line.substring(OUT.length()));
            } else if (line.matches("(type|value|cell) .+ =.*")) {
                List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(line);
                settings.put(sides.get(0), sides.get(1));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                throw new IllegalArgumentException(file + " has a line that is not type, value, cell or out: " + line);
            }
        }
        return new ConformanceProfile(file, settings, out);
    }

    void record(List<String> entries) throws IOException {
        Files.write(
                file,
                Stream.concat(
                                Files.readAllLines(file).stream().filter(line -> !line.startsWith(OUT)),
                                entries.stream().map(entry -> OUT + entry))
                        .toList());
    }

    boolean holds(Examples block, Input column) {
        int index = block.columns().indexOf(column);
        return !type(column).isEmpty()
                && block.rows().stream().noneMatch(row -> "".equals(settings.get("cell " + row.get(index))));
    }

    /** The statements that make the table t, whose column id numbers the rows. */
    List<String> setUp(Examples block) {
        StringBuilder create = new StringBuilder("create table t(id integer");
        block.columns().stream()
                .filter(column -> holds(block, column))
                .forEach(column -> create.append(", " + column.name() + " " + type(column)));
        List<String> statements = new ArrayList<>(List.of("drop table if exists t", create + ")"));
        for (int row = 0; row < block.rows().size(); row++) {
            StringBuilder insert = new StringBuilder("insert into t values (" + row);
            for (int index = 0; index < block.columns().size(); index++) {
                Input column = block.columns().get(index);
                if (holds(block, column)) {
                    insert.append(", ")
                            .append(value(column, block.rows().get(row).get(index)));
                }
            }
            statements.add(insert + ")");
        }
        return statements;
    }

    private String type(Input column) {
        return settings.getOrDefault("type " + column.type(), column.type());
    }

    private String value(Input column, String cell) {
        if (cell.matches("NULL|true|false")) {
            return cell;
        }
        String quoted = cell.startsWith("'") ? cell : "'" + cell + "'";
        return settings.getOrDefault("value " + column.type(), "{0}").replace("{0}", quoted);
    }
}
