package dev.steelyard.bench;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The times of one flow under every plan. */
final class Contest {
    private static final String BALANCED = "balanced";
    private static final List<String> FIXED = List.of("engine", "source", "target", "full");
    private static final List<String> PLANS =
            Stream.concat(FIXED.stream(), Stream.of(BALANCED)).toList();
    private static final int LEAST_ROUNDS = 3;
    private static final int MOST_ROUNDS = 7;
    /** A plan's time has settled once its second quickest run is this near to its quickest. */
    private static final double SETTLED = 1.07;
    /** A fixed plan that takes so many times the best is out of the running, and is not run again. */
    private static final double OUTRUN = 1.4;

    static final String HEADING = "| flow | " + String.join(" | ", PLANS) + " | balanced / best fixed |\n|---|"
            + "--:|".repeat(PLANS.size() + 1);

    private final String flow;
    private final ListMultimap<String, Double> seconds = ArrayListMultimap.create();
    /** For each plan, the one that is run in its name. */
    private final Map<String, String> runAs = new HashMap<>(Map.of(BALANCED, BALANCED));

    /** The plans take turns, in another order each round, so that a slow spell of the machine hits them alike. */
    Contest(String flow, Venue venue) throws IOException {
        this.flow = flow;
        Set<String> loaded = new HashSet<>();
        Map<String, String> byStatements = new HashMap<>();
        for (String plan : FIXED) {
            runAs.put(plan, byStatements.computeIfAbsent(venue.statements(flow, plan), first -> plan));
        }
        List<String> running =
                new ArrayList<>(PLANS.stream().filter(runAs::containsValue).toList());
        for (int round = 0;
                round < LEAST_ROUNDS
                        || (round < MOST_ROUNDS && !running.stream().allMatch(this::hasSettled));
                round++) {
            for (String plan : running) {
                Venue.Run run = venue.run(flow, plan);
                seconds.put(plan, run.seconds());
                loaded.add(run.rows());
                if (loaded.size() > 1 || run.rows().isEmpty()) {
                    throw new IllegalStateException(
                            flow + " loaded other rows, or none, under " + plan + ": " + loaded);
                }
            }
            running.removeIf(plan -> FIXED.contains(plan) && time(plan) > OUTRUN * best(FIXED));
            Collections.rotate(running, 1);
        }
    }

    String row() {
        return line(
                flow,
                PLANS.stream().map(plan -> format("%.1f", time(plan))),
                format("%.2f", time(BALANCED) / best(FIXED)));
    }

    /** For each plan, the most times that it takes the best plan of a flow. */
    static String totals(List<Contest> contests) {
        return line(
                        "worst / best",
                        PLANS.stream()
                                .map(plan -> format(
                                        "%.2f",
                                        contests.stream()
                                                .mapToDouble(contest -> contest.time(plan) / contest.best(PLANS))
                                                .max()
                                                .orElseThrow())),
                        "")
                + "\n";
    }

    private double time(String plan) {
        return Collections.min(seconds.get(runAs.get(plan)));
    }

    private boolean hasSettled(String plan) {
        return seconds.get(plan).stream()
                        .filter(time -> time <= SETTLED * time(plan))
                        .count()
                > 1;
    }

    private double best(List<String> plans) {
        return plans.stream().mapToDouble(this::time).min().orElseThrow();
    }

    private static String line(String first, Stream<String> cells, String last) {
        return cells.collect(Collectors.joining(" | ", "| " + first + " | ", " | " + last + " |"));
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
