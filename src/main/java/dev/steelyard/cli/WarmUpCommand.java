package dev.steelyard.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Loads the classes that a run uses, so that the launcher can put them in an archive that starts several times faster. */
@Command(name = "warm-up", hidden = true)
final class WarmUpCommand implements Callable<Integer> {
    private static final String FLOW = """
            connections:
              db: {url: "jdbc:h2:mem:warm-up", init_sql: "create table if not exists t(id int primary key, v numeric(9,2), d date)"}
            steps:
              - {id: other, read: {connection: db, table: t}}
              - read: {connection: db, table: t}
              - filter: d >= date '2024-01-01' and cast(id as varchar) like '1%'
              - lookup: {with: other, on: v = other.v, fetch: [{w: v}]}
              - derive:
                  x: case when v > 0 then v * (1 - w) else coalesce(w, 0) end
                  y: extract(year from d)
              - aggregate: {by: [y], compute: {total: sum(x), mean: avg(x), n: count(*)}}
              - write: {connection: db, table: result, create: true}
            """;

    @Override
    public Integer call() throws IOException {
        Path folder = Files.createTempDirectory("steelyard-warm-up");
        Path flow = folder.resolve("flow.yaml");
        try {
            Files.writeString(flow, FLOW);
            loadPostgresClasses();
            return Stream.of(
                            List.of("run", "--json"),
                            List.of("run", "--plan=engine"),
                            List.of("explain", "--plan=full"))
                    .mapToInt(words -> {
                        PrintWriter silent = new PrintWriter(Writer.nullWriter());
                        return Main.execute(Map.of(), silent, silent, words.get(0), flow.toString(), words.get(1));
                    })
                    .max()
                    .orElseThrow();
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** There is no server to connect to, so these are loaded by name. */
    private static void loadPostgresClasses() throws IOException {
        ClassPath.from(WarmUpCommand.class.getClassLoader()).getAllClasses().stream()
                .filter(type -> type.getName()
                        .matches("(dev\\.steelyard|org\\.postgresql\\.(core|jdbc|util|copy|hostchooser))\\..*"))
                .forEach(type -> requireNonNull(type.load()));
    }
}
