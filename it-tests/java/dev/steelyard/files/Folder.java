package dev.steelyard.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.cli.Main;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's folder with files and a flow, and no connections. */
record Folder(Path root) {
    Folder with(String file, String text) {
        return with(file, text.getBytes(StandardCharsets.UTF_8));
    }

    Folder with(String file, byte[] bytes) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            Files.write(root.resolve(file), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Folder flow(String text) {
        return with("flow.yaml", text);
    }

    /** A flow whose one step, in, reads with these settings and drops its rejects. */
    Folder reading(String settings) {
        return flow("steps:\n  - id: in\n    max_rejects: 100\n    read: {" + settings + "}\n");
    }

    Result command(String name, String... options) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] arguments = Stream.concat(
                        Stream.of(name, root.resolve("flow.yaml").toString()), Stream.of(options))
                .toArray(String[]::new);
        int status = Main.execute(Workspace.NO_HISTORY, new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(status, out.toString(), err.toString());
    }

    /** Each row with | between its values, and NULL for none. */
    List<String> rows(String step) {
        return preview(step)
                .valueStream()
                .map(row -> row.valueStream()
                        .map(value -> value.isNull() ? "NULL" : value.asText())
                        .collect(Collectors.joining("|")))
                .toList();
    }

    List<String> reasons() {
        return preview("in.rejects")
                .valueStream()
                .map(row -> row.get("reject_reason").asText())
                .toList();
    }

    JsonNode preview(String step) {
        return command("preview", "--step", step, "--limit", "0", "--json")
                .exits(0)
                .json();
    }

    String text(String file) throws IOException {
        return Files.readString(root.resolve(file));
    }

    /** Everything under the folder, hidden or not. */
    List<String> listing() throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.skip(1)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }
}
