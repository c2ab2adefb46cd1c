package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Pins each example to each site, so that a site passes only by giving the expected values or a recorded refusal. */
@Tag("conformance")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConformanceTest {
    private static final Path FOLDER = Path.of("it-tests", "conformance");
    private static final String DATABASE = System.getProperty("conformance.database", "");
    private static final String FILE = System.getProperty("conformance.file", "");
    private static final boolean RECORDING = Boolean.getBoolean("conformance.record");

    private static final List<Site> SITES = List.of(
            new Site("postgresql", "src", "postgresql", () -> ConformanceSite.in(Layout.SAME)),
            new Site("h2", "src", "h2", () -> ConformanceSite.in(Layout.H2_SAME)),
            new Site("mariadb", "src", "mariadb", () -> ConformanceSite.in(Layout.MARIADB_SAME)),
            new Site(
                    "sqlite",
                    "src",
                    "sqlite",
                    () -> ConformanceSite.through(
                            workspace -> DriverDatabase.sqlite(workspace.path("lite.db")),
                            Path.of("examples/sqlite/sqlite.properties"))),
            new Site("engine", "engine", "postgresql", () -> ConformanceSite.in(Layout.SAME)));

    private final List<ConformanceSite> opened = new ArrayList<>();

    /** Where expressions run, and the profile of the database that holds their input. */
    private record Site(String name, String pin, String profile, Supplier<ConformanceSite> open) {
        boolean isEngine() {
            return pin.equals("engine");
        }
    }

    @AfterAll
    void close() {
        opened.forEach(ConformanceSite::close);
    }

    @TestFactory
    List<DynamicTest> examples() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Site site : System.getProperty("conformance.url") == null ? SITES : List.of(usersSite())) {
            if (DATABASE.isEmpty() || DATABASE.equals(site.name())) {
                tests.addAll(testsOf(site));
            }
        }
        assertThat(tests).as("the tests of the database %s", DATABASE).isNotEmpty();
        return tests;
    }

    /** The database that the options of docs/other-databases.md describe. */
    private static Site usersSite() {
        DriverDatabase database = new DriverDatabase(
                option("url"),
                Path.of(option("driver")).toAbsolutePath(),
                System.getProperty("conformance.user", ""),
                System.getenv().getOrDefault("CONFORMANCE_PASSWORD", ""));
        Path dialect = Path.of(option("dialect"));
        return new Site(
                option("database"),
                "src",
                option("database"),
                () -> ConformanceSite.through(workspace -> database, dialect));
    }

    private static String option(String name) {
        String value = System.getProperty("conformance." + name);
        assertThat(value).as("the option -Dconformance.%s", name).isNotBlank();
        return value;
    }

    private List<DynamicTest> testsOf(Site site) throws IOException {
        ConformanceProfile profile = ConformanceProfile.read(FOLDER.resolve("databases/" + site.profile() + ".txt"));
        ConformanceSite database = site.open().get();
        opened.add(database);
        Map<String, Boolean> pushed = new TreeMap<>();
        List<String> entries = new ArrayList<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Path file : files()) {
            for (Examples block : Examples.parse(Files.readAllLines(file))) {
                block.examples().forEach(example -> entries.add(block.entry(example)));
                if (file.getFileName().toString().startsWith(FILE)) {
                    tests.add(dynamicTest(file.getFileName() + " " + site.name(), () -> {
                        ConformanceTrial trial = new ConformanceTrial(block, database, site.pin(), profile);
                        List<String> faults = trial.faults();
                        pushed.putAll(trial.pushed());
                        assertThat(faults)
                                .as("%s on %s", block.columns(), site.name())
                                .isEmpty();
                    }));
                }
            }
        }
        tests.add(dynamicTest("what is pushed to " + site.name(), () -> checkPushed(site, profile, entries, pushed)));
        return tests;
    }

    private static void checkPushed(
            Site site, ConformanceProfile profile, List<String> entries, Map<String, Boolean> pushed)
            throws IOException {
        assertThat(pushed)
                .as("the entries of the files that start with '%s'", FILE)
                .isNotEmpty();
        List<String> tried = entries.stream().filter(pushed::containsKey).toList();
        long count = tried.stream().filter(pushed::get).count();
        System.out.printf(
                Locale.ROOT,
                "%s runs %d of %d conformance entries (%.1f%%)%n",
                site.name(),
                count,
                tried.size(),
                100.0 * count / tried.size());
        List<String> out = entries.stream()
                .filter(entry -> !pushed.getOrDefault(entry, !profile.out().contains(entry)))
                .filter(entry -> !site.isEngine() || pushed.containsKey(entry))
                .distinct()
                .sorted()
                .toList();
        if (site.isEngine()) {
            assertThat(out).as("what the engine refuses").isEmpty();
        } else if (RECORDING) {
            profile.record(out);
        } else {
            assertThat(out)
                    .as("what stays out of %s; -Dconformance.record=true rewrites %s", site.name(), profile.file())
                    .containsExactlyInAnyOrderElementsOf(profile.out());
        }
    }

    private static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.filter(path -> path.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        }
    }
}
