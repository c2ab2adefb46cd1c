package dev.steelyard.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Finds cycles by a depth-first search. It keeps its own stack, since a flow can be thousands of steps deep. */
final class Cycles {
    private record Visit(String step, Iterator<Step.Input> inputs) {}

    private Cycles() {}

    /** Cycles with no step in common, in which each step reads the next. Without their steps' inputs, none is left. */
    static List<List<String>> find(Map<String, List<Step.Input>> inputs) {
        List<List<String>> cycles = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Set<String> onPath = new HashSet<>();
        Deque<Visit> path = new ArrayDeque<>();
        Consumer<String> enter = step -> {
            if (seen.add(step)) {
                onPath.add(step);
                path.push(new Visit(step, inputs.getOrDefault(step, List.of()).iterator()));
            }
        };
        for (String start : inputs.keySet()) {
            enter.accept(start);
            while (!path.isEmpty()) {
                Iterator<Step.Input> remaining = path.element().inputs();
                if (!remaining.hasNext()) {
                    onPath.remove(path.pop().step());
                    continue;
                }
                String next = remaining.next().step();
                if (onPath.contains(next)) {
                    cycles.add(unwind(path, onPath, next));
                } else {
                    enter.accept(next);
                }
            }
        }
        return cycles;
    }

    private static List<String> unwind(Deque<Visit> path, Set<String> onPath, String first) {
        Deque<String> cycle = new ArrayDeque<>();
        while (onPath.contains(first)) {
            String step = path.pop().step();
            onPath.remove(step);
            cycle.push(step);
        }
        return List.copyOf(cycle);
    }
}
