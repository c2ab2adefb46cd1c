package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.steelyard.it.Examples.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Pins each example to each site, so that a site passes only by giving the expected values or the expected refusal. */
@Tag("conformance")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConformanceTest {
    private final Workspace postgres = new Workspace(Layout.SAME);
    private final Workspace h2 = new Workspace(Layout.H2_SAME);

    /** Where expressions run, and the database that holds their input. */
    private record Site(String name, String pin, Workspace workspace, Product product) {}

    @AfterAll
    void close() {
        postgres.close();
        h2.close();
    }

    @TestFactory
    List<DynamicTest> examples() throws IOException {
        List<Site> sites = List.of(
                new Site("postgresql", "src", postgres, Product.POSTGRESQL),
                new Site("h2", "src", h2, Product.H2),
                new Site("engine", "engine", postgres, Product.POSTGRESQL));
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("it-tests", "conformance"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".txt"))
                    .sorted()
                    .toList()) {
                for (Examples block : Examples.parse(Files.readAllLines(file))) {
                    sites.forEach(site -> tests.add(dynamicTest(
                            file.getFileName() + " " + site.name(),
                            () -> assertThat(faults(block, site))
                                    .as("%s on %s", block.columns(), site.name())
                                    .isEmpty())));
                }
            }
        }
        return tests;
    }

    private static List<String> faults(Examples block, Site site) {
        site.workspace().src().sql(block.setUp(site.product()));
        List<String> faults = new ArrayList<>();
        List<Example> batch = new ArrayList<>();
        for (Example example : block.examples()) {
            boolean refused = example.refusedBy().contains(site.name());
            if (refused || example.fails()) {
                Result result = preview(block, site, List.of(example));
                if (refused ? !result.out().contains("PIN_CANNOT_HOLD") : !failedInTheSite(result)) {
                    faults.add(example + " gave " + result);
                }
                continue;
            }
            batch.add(example);
            // Databases give constants types of their own, and fold them by other code than they run on rows.
            for (int row = 0;
                    block.form() == Examples.Form.GIVEN && row < block.rows().size();
                    row++) {
                batch.add(new Example(
                        block.withConstants(example.expression(), row),
                        Collections.nCopies(
                                block.rows().size(), example.expected().get(row)),
                        List.of()));
            }
        }
        faults.addAll(batch.isEmpty() ? List.of() : wrongValues(block, site, batch));
        return faults;
    }

    private static boolean failedInTheSite(Result result) {
        return result.status() == 1 && !result.out().matches("(?si).*(syntax error|Exception|Binder|does not exist).*");
    }

    /** Runs the examples together, and halves them to find one that fails. */
    private static List<String> wrongValues(Examples block, Site site, List<Example> examples) {
        Result result = preview(block, site, examples);
        if (result.status() != 0) {
            int half = examples.size() / 2;
            return half == 0
                    ? List.of(examples.get(0).expression() + " failed: " + result.err())
                    : Stream.of(examples.subList(0, half), examples.subList(half, examples.size()))
                            .flatMap(part -> wrongValues(block, site, part).stream())
                            .toList();
        }
        List<JsonNode> rows = result.json()
                .valueStream()
                .sorted(Comparator.comparingInt(row -> row.path("position").asInt()))
                .toList();
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < examples.size(); index++) {
            Example example = examples.get(index);
            String column = "e" + index;
            List<String> found = rows.stream().map(row -> text(row.get(column))).toList();

            if (!found.equals(example.expected())) {
                faults.add(example.expression() + " gave " + found + ", not " + example.expected());
            }
        }
        return faults;
    }

    private static Result preview(Examples block, Site site, List<Example> examples) {
        String assignments = IntStream.range(0, examples.size())
                .mapToObj(index ->
                        "e" + index + ": " + new TextNode(examples.get(index).expression()))
                .collect(Collectors.joining(", "));
        String step = block.form() == Examples.Form.GROUP ? "aggregate: {compute: {%s}}" : "derive: {position: id, %s}";
        return site.workspace()
                .flow("steps:\n- read: {connection: src, table: t}\n- at: " + site.pin() + "\n  "
                        + step.formatted(assignments))
                .command("preview", "--limit", "0", "--json", "--now", "2024-05-03T23:30:00.5Z");
    }

    private static String text(JsonNode value) {
        if (value.isNull()) {
            return "NULL";
        }
        return value.isTextual()
                ? "'" + value.asText().replace("\t", "<TAB>").replace("\n", "<LF>") + "'"
                : Examples.canonical(value.asText());
    }
}
