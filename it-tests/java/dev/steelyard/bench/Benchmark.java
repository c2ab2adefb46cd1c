package dev.steelyard.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Prints the tables of docs/benchmark.md. Its arguments name flows, or "planning"; with none it runs everything. */
public final class Benchmark {
    static final Path FLOWS = Path.of("bench", "flows");
    private static final String PLANNING = "planning";

    private Benchmark() {}

    public static void main(String[] arguments) throws IOException {
        List<String> known =
                Stream.concat(flows().stream(), Stream.of(PLANNING)).toList();
        List<String> chosen = arguments.length == 0 ? known : List.of(arguments);
        if (!known.containsAll(chosen)) {
            System.err.println("usage: bench/run [NAME...], where NAME is one of " + String.join(", ", known));
            System.exit(2);
        }
        List<String> flows =
                chosen.stream().filter(name -> !name.equals(PLANNING)).toList();
        if (!flows.isEmpty()) {
            comparePlans(flows);
        }
        if (chosen.contains(PLANNING)) {
            Planning.print();
        }
    }

    private static void comparePlans(List<String> flows) throws IOException {
        try (Venue venue = new Venue()) {
            List<Contest> contests = new ArrayList<>();
            System.out.println(Contest.HEADING);
            for (String flow : flows) {
                Contest contest = new Contest(flow, venue);
                contests.add(contest);
                System.out.println(contest.row());
            }
            System.out.println(Contest.totals(contests));
        }
    }

    private static List<String> flows() throws IOException {
        try (Stream<Path> files = Files.list(FLOWS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".yaml"))
                    .map(name -> name.replace(".yaml", ""))
                    .sorted()
                    .toList();
        }
    }
}
