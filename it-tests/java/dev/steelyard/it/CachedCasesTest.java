package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case with a lookup gives its rows while it saves a persistent cache, and the lookup the same rows from that cache. */
@Tag("cache")
class CachedCasesTest {
    private static final String LOOKUP = "lookup: {";

    static List<Path> cases() throws IOException {
        List<Path> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("it-tests", "cases"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".case"))
                    .sorted()
                    .toList()) {
                Case given = Case.parse(Files.readString(file));
                String flow = given.section("flow.yaml", Product.POSTGRESQL);
                if (flow.contains(LOOKUP)
                        && !flow.contains("cache:")
                        && given.exit() == 0
                        && given.arguments().isEmpty()
                        && given.changes(Product.POSTGRESQL).isEmpty()) {
                    cases.add(file);
                }
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aCacheChangesNoRow(Path file) throws IOException {
        Case given = Case.parse(Files.readString(file));
        Layout layout = given.variants()
                .get(Math.floorMod(file.toString().hashCode(), given.variants().size()))
                .layout();
        try (Workspace workspace = new Workspace(layout)) {
            given.setUp(workspace, layout);
            String plain = given.section("flow.yaml", layout.source());
            String cached = plain.replace(LOOKUP, LOOKUP + "cache: {persistent: 1h}, ");

            Result run = workspace.flow(cached).command("run", "--json").exits(0);

            assertThat(workspace.dw().rows(given.section("check.sql", layout.target())))
                    .isEqualTo(given.section("expected", layout.target()));
            for (String step : run.json().get("caches").findValuesAsText("id")) {
                List<String> fromSource = rows(workspace.flow(plain), step, "engine");
                assertThat(rows(workspace.flow(cached), step, "balanced")).isEqualTo(fromSource);
                assertThat(rows(workspace, step, "target")).isEqualTo(fromSource);
            }
        }
    }

    private static List<String> rows(Workspace workspace, String step, String plan) {
        return workspace
                .command("preview", "--json", "--limit=0", "--step", step, "--plan", plan)
                .exits(0)
                .json()
                .valueStream()
                .map(Object::toString)
                .sorted()
                .toList();
    }
}
