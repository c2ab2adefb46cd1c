package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Each case plans the same from its saved catalog as from its databases, before and after its first run. A seed, which
 * -Dseed=N changes, picks a third of the cases, and a layout and two plans for each. -Dcases=TEXT takes all that have it.
 */
@Tag("catalog")
class OfflineCasesTest {
    private static final List<String> PLANS = List.of("engine", "source", "target", "full", "balanced");

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("it-tests", "cases"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".case"))
                    .filter(path -> path.toString().contains(System.getProperty("cases", "")))
                    .sorted()
                    .toList()) {
                Case given = Case.parse(Files.readString(file));
                Random random = new Random(file.toString().hashCode() * 31L + Long.getLong("seed", 1));
                List<String> plans = new ArrayList<>(PLANS);
                Collections.shuffle(plans, random);
                Layout layout = given.variants()
                        .get(random.nextInt(given.variants().size()))
                        .layout();
                // A flow with a mistake has no catalog.
                if (given.exit() != 2 && (System.getProperty("cases") != null || random.nextInt(3) == 0)) {
                    String name = file + " " + layout.label();
                    tests.add(dynamicTest(name, () -> check(name, given, layout, plans)));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void check(String name, Case given, Layout layout, List<String> plans) throws IOException {
        try (Workspace workspace = new Workspace(layout)) {
            given.setUp(workspace, layout);
            compare(name, given, workspace, plans.get(0));
            command(given, workspace, "run", "--plan", "full");
            compare(name, given, workspace, plans.get(1));
        }
    }

    private static void compare(String name, Case given, Workspace workspace, String plan) throws IOException {
        String catalog = workspace.path("catalog.json").toString();
        Result saved = command(given, workspace, "catalog", "-o", catalog);
        assertThat(saved.status()).as("%s: %s", name, saved.err()).isZero();
        for (String command : List.of("explain", "compile")) {
            Result online = command(given, workspace, command, "--plan", plan);
            Files.move(workspace.path("connections.yaml"), workspace.path("away"));
            Result offline = command(given, workspace, command, "--plan", plan, "--catalog", catalog);
            Files.move(workspace.path("away"), workspace.path("connections.yaml"));
            assertThat(lines(offline))
                    .as("%s: %s under %s", name, command, plan)
                    .isEqualTo(lines(online));
        }
    }

    /** A listing shows the id of a run, part of which is random. */
    private static String lines(Result result) {
        return (result.status() + result.err() + result.out()).replaceAll("(T\\d{6})-\\p{XDigit}{10}", "$1");
    }

    private static Result command(Case given, Workspace workspace, String name, String... options) {
        List<String> clock = given.arguments().contains("--now") ? List.of() : List.of("--now", "2024-05-03T06:00:00Z");
        return workspace.command(
                name,
                Stream.of(List.of(options), clock, given.arguments())
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }
}
