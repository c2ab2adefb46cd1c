package dev.steelyard.random;

import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A flow with its data, its databases and the plan to try it under. */
record Sample(long seed, Layout layout, PlanKind plan, List<Step> steps, List<Table> tables) {
    Sample withSteps(List<Step> others) {
        return new Sample(seed, layout, plan, others, tables);
    }

    Sample withTables(List<Table> others) {
        return new Sample(seed, layout, plan, steps, others);
    }

    String flow() {
        return flow(Step::pinned);
    }

    /** With every step pinned to the engine, no filter moves and no step is split, so the rewrites are checked too. */
    String reference() {
        return flow(Step::isMovable);
    }

    boolean mayFail() {
        return phrases().anyMatch(phrase -> phrase.form() == Phrase.Form.RISK);
    }

    Stream<Phrase> phrases() {
        return steps.stream().flatMap(step -> step.body().all());
    }

    /** The tables that it writes. */
    List<String> results() {
        return steps.stream()
                .filter(Step::isWrite)
                .map(step -> step.body().toString().replaceAll(".*table: (\\w+).*", "$1"))
                .toList();
    }

    List<Table> tablesRead() {
        return tables.stream()
                .filter(table -> !words("table: " + table.name()).isEmpty())
                .toList();
    }

    List<String> words(String regex) {
        return Pattern.compile("\\b" + regex + "\\b")
                .matcher(flow())
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    private String flow(Predicate<Step> pinned) {
        Map<String, String> ids = new HashMap<>();
        StringBuilder text = new StringBuilder("steps:\n");
        for (Step step : steps) {
            String id = (step.named() ? "s" : step.kind() + "_") + (ids.size() + 1);
            ids.put(step.key(), id);
            text.append("  - {")
                    .append(step.named() ? "id: " + id + ", " : "")
                    .append(pinned.test(step) ? "at: engine, " : "")
                    .append(step.body())
                    .append("}\n");
        }
        return Step.REFERENCE
                .matcher(text)
                .replaceAll(found -> ids.get(found.group(1)) + (found.group(2) == null ? "" : "$2"));
    }
}
