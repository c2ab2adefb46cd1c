package dev.steelyard.place;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the choices with the least sum of scores, where each score depends on one or two of them. It removes one variable at
 * a time, and leaves in its place a table of its best score for each combination of its neighbours' choices.
 *
 * <p>That is exact, and quick for graphs that are nearly trees, as flows are. Where a table would pass {@link #MOST_ENTRIES},
 * the variable takes its safe choice instead.
 */
final class Elimination {
    private static final int MOST_ENTRIES = 50_000;

    /** Scores by the choices of some variables, of which the last varies fastest. Null is a combination that cannot be. */
    private record Table(List<Integer> variables, List<@Nullable Score> scores) {}

    private record Removed(int variable, List<Table> tables) {}

    private record Turn(double entries, int variable) {}

    private final List<Integer> sizes = new ArrayList<>();
    private final List<Integer> safe = new ArrayList<>();
    private final List<List<Table>> touching = new ArrayList<>();
    /** For each variable, the others that share a table with it. */
    private final List<Set<Integer>> adjacent = new ArrayList<>();

    /** Adds a variable, and gives its number. Whatever the others need, there must be a solution with its safe choice. */
    int variable(List<Score> scores, int safeChoice) {
        sizes.add(scores.size());
        safe.add(safeChoice);
        touching.add(new ArrayList<>());
        adjacent.add(new TreeSet<>());
        add(new Table(List.of(sizes.size() - 1), new ArrayList<>(scores)));
        return sizes.size() - 1;
    }

    void pair(int first, int second, BiFunction<Integer, Integer, Optional<Score>> score) {
        List<@Nullable Score> scores = new ArrayList<>();
        for (int one = 0; one < sizes.get(first); one++) {
            for (int other = 0; other < sizes.get(second); other++) {
                scores.add(score.apply(one, other).orElse(null));
            }
        }
        add(new Table(List.of(first, second), scores));
    }

    /** The choice of each variable. Of equal scores, the lower choice wins. */
    int[] solve() {
        int[] choices = new int[sizes.size()];
        Deque<Removed> removed = new ArrayDeque<>();
        BitSet gone = new BitSet();
        PriorityQueue<Turn> turns =
                new PriorityQueue<>(Comparator.comparingDouble(Turn::entries).thenComparingInt(Turn::variable));
        IntStream.range(0, sizes.size()).forEach(variable -> turns.add(turn(variable)));
        while (!turns.isEmpty()) {
            Turn turn = turns.remove();
            int variable = turn.variable();
            if (gone.get(variable) || !turn.equals(turn(variable))) {
                continue;
            }
            List<Integer> neighbours = List.copyOf(adjacent.get(variable));
            List<Table> tables = List.copyOf(touching.get(variable));
            neighbours.forEach(neighbour ->
                    touching.get(neighbour).removeIf(table -> table.variables().contains(variable)));
            neighbours.forEach(neighbour -> adjacent.get(neighbour).remove(variable));
            if (turn.entries() <= MOST_ENTRIES) {
                add(tabulate(
                        neighbours,
                        choices,
                        () -> scoreOf(tables, variable, best(tables, variable, choices), choices)));
                removed.push(new Removed(variable, tables));
            } else {
                choices[variable] = safe.get(variable);
                tables.forEach(table -> add(tabulate(others(table, variable), choices, () -> lookUp(table, choices))));
            }
            gone.set(variable);
            neighbours.forEach(neighbour -> turns.add(turn(neighbour)));
        }
        removed.forEach(each -> choices[each.variable()] = best(each.tables(), each.variable(), choices));
        return choices;
    }

    private Turn turn(int variable) {
        double entries = sizes.get(variable);
        for (int neighbour : adjacent.get(variable)) {
            entries *= sizes.get(neighbour);
            // A union of a thousand inputs is asked again as each one goes.
            if (entries > Long.MAX_VALUE) {
                return new Turn(Double.POSITIVE_INFINITY, variable);
            }
        }
        return new Turn(entries, variable);
    }

    private static List<Integer> others(Table table, int variable) {
        return table.variables().stream().filter(other -> other != variable).toList();
    }

    /** Sets the variables to each combination in turn, and records its score. */
    private Table tabulate(List<Integer> variables, int[] choices, Supplier<@Nullable Score> score) {
        int entries = variables.stream().mapToInt(sizes::get).reduce(1, (a, b) -> a * b);
        List<@Nullable Score> scores = new ArrayList<>(entries);
        for (int entry = 0; entry < entries; entry++) {
            int rest = entry;
            for (int variable : Lists.reverse(variables)) {
                choices[variable] = rest % sizes.get(variable);
                rest /= sizes.get(variable);
            }
            scores.add(score.get());
        }
        return new Table(variables, scores);
    }

    private int best(List<Table> tables, int variable, int[] choices) {
        int best = 0;
        Score least = null;
        for (int choice = 0; choice < sizes.get(variable); choice++) {
            Score score = scoreOf(tables, variable, choice, choices);
            if (score != null && (least == null || score.compareTo(least) < 0)) {
                least = score;
                best = choice;
            }
        }
        return best;
    }

    private @Nullable Score scoreOf(List<Table> tables, int variable, int choice, int[] choices) {
        choices[variable] = choice;
        Score sum = Score.ZERO;
        for (Table table : tables) {
            Score score = lookUp(table, choices);
            if (score == null) {
                return null;
            }
            sum = sum.plus(score);
        }
        return sum;
    }

    private @Nullable Score lookUp(Table table, int[] choices) {
        int entry = 0;
        for (int variable : table.variables()) {
            entry = entry * sizes.get(variable) + choices[variable];
        }
        return table.scores().get(entry);
    }

    private void add(Table table) {
        for (int variable : table.variables()) {
            touching.get(variable).add(table);
            adjacent.get(variable).addAll(others(table, variable));
        }
    }
}
