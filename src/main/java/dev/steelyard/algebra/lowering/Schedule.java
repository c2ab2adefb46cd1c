package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Rounds;
import dev.steelyard.algebra.Statements;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.flow.Flow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts effects in the order of a run: changes in the file's order, and each check as early as its rows exist. */
final class Schedule {
    private Schedule() {}

    static List<Effect> of(List<Effect> effects, Flow flow, Diagnostics diagnostics) {
        Map<String, Integer> positions = new HashMap<>();
        flow.steps().forEach(step -> positions.put(step.id(), positions.size()));
        List<Effect> changes = effects.stream()
                .filter(effect -> effect.destination().isPresent())
                .sorted(Comparator.comparing(Effect::turn)
                        .thenComparing(effect ->
                                requireNonNull(positions.get(effect.step().id()))))
                .toList();
        Rounds rounds = new Rounds(changes);
        Map<Integer, List<Effect>> checks = effects.stream()
                .filter(effect -> effect.destination().isEmpty())
                .collect(Collectors.groupingBy(effect -> effect instanceof Effect.Output
                        ? changes.size()
                        : Math.min(changes.size(), rounds.of(effect.input()))));
        List<Effect> ordered = new ArrayList<>(checks.getOrDefault(0, List.of()));
        for (int index = 0; index < changes.size(); index++) {
            Effect change = changes.get(index);
            if (!(change instanceof Statements) && rounds.of(change.input()) > index) {
                diagnostics.add(
                        change.step().span(),
                        Code.CYCLE,
                        "step \"" + change.step().id() + "\" needs the effect of a step that does not come before it",
                        "writes take effect in the file's order, so move it further down");
            }
            ordered.add(change);
            ordered.addAll(checks.getOrDefault(index + 1, List.of()));
        }
        return ordered;
    }
}
