package dev.steelyard.random;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Cuts steps, expressions, columns and rows from a sample, for as long as it shows the same kind of fault. */
final class Shrinker {
    private final Bench bench;
    private final Set<String> tried = new HashSet<>();
    private Verdict smallest;

    private Shrinker(Bench bench, Verdict faulty) {
        this.bench = bench;
        this.smallest = faulty;
    }

    static Verdict shrink(Bench bench, Verdict faulty) {
        Shrinker shrinker = new Shrinker(bench, faulty);
        Verdict before;
        do {
            before = shrinker.smallest;
            shrinker.pass(Shrinker::fewerSteps);
            shrinker.pass(Shrinker::simplerSteps);
            shrinker.pass(Shrinker::fewerRows);
        } while (!shrinker.smallest.equals(before));
        return before;
    }

    /** Every cut makes the sample smaller, so this ends. After one that holds, the next cut has moved up to its place. */
    private void pass(Function<Sample, List<Sample>> cuts) {
        List<Sample> candidates = cuts.apply(smallest.sample());
        int index = 0;
        while (index < candidates.size()) {
            if (keepsFault(pruned(candidates.get(index)))) {
                candidates = cuts.apply(smallest.sample());
            } else {
                index++;
            }
        }
    }

    private boolean keepsFault(Sample candidate) {
        if (!definesItsColumns(candidate) || !tried.add(candidate.flow() + candidate.tablesRead())) {
            return false;
        }
        Verdict verdict = bench.judge(candidate);
        boolean kept = verdict.fault().equals(smallest.fault());
        smallest = kept ? verdict : smallest;
        return kept;
    }

    /** Without a write, or with a step's readers reading one of its inputs instead. The last steps go first. */
    private static List<Sample> fewerSteps(Sample sample) {
        List<Sample> cuts = new ArrayList<>();
        for (Step step : Lists.reverse(sample.steps())) {
            if (step.isWrite() && sample.results().size() > 1) {
                cuts.add(sample.withSteps(
                        Edits.without(sample.steps(), sample.steps().indexOf(step))));
            } else if (step.isMovable()) {
                step.inputs().forEach(input -> cuts.add(bypassing(sample, step, input.group())));
            }
        }
        return cuts;
    }

    private static Sample bypassing(Sample sample, Step step, String input) {
        UnaryOperator<String> rewire = text ->
                Step.REFERENCE.matcher(text).replaceAll(found -> found.group(1).equals(step.key()) ? input : "$0");
        return sample.withSteps(sample.steps().stream()
                .map(reader -> reader.withBody(reader.body().withTexts(rewire)))
                .toList());
    }

    private static List<Sample> simplerSteps(Sample sample) {
        List<Sample> cuts = new ArrayList<>();
        for (int index = sample.steps().size() - 1; index >= 0; index--) {
            Step step = sample.steps().get(index);
            for (Phrase body : step.body().simpler()) {
                cuts.add(sample.withSteps(Edits.with(sample.steps(), index, step.withBody(body))));
            }
        }
        return cuts;
    }

    /** Without half of a table's rows, then without each one. */
    private static List<Sample> fewerRows(Sample sample) {
        List<Sample> cuts = new ArrayList<>();
        for (Table table : sample.tablesRead()) {
            List<List<String>> rows = table.rows();
            List<List<List<String>>> choices = new ArrayList<>();
            if (rows.size() > 2) {
                choices.addAll(Lists.partition(rows, (rows.size() + 1) / 2));
            }
            IntStream.range(0, rows.size()).forEach(row -> choices.add(Edits.without(rows, row)));
            int index = sample.tables().indexOf(table);
            choices.forEach(
                    kept -> cuts.add(sample.withTables(Edits.with(sample.tables(), index, table.withRows(kept)))));
        }
        return cuts;
    }

    /** Without the steps that lead to no write. */
    private static Sample pruned(Sample sample) {
        Set<String> read = new HashSet<>();
        List<Step> kept = new ArrayList<>();
        for (Step step : Lists.reverse(sample.steps())) {
            if (step.isWrite() || read.contains(step.key())) {
                kept.add(0, step);
                step.inputs().forEach(input -> read.add(input.group(1)));
            }
        }
        return sample.withSteps(kept);
    }

    /** Spares a run that could only be refused. */
    private static boolean definesItsColumns(Sample sample) {
        return sample.phrases()
                .filter(phrase -> phrase.form() == Phrase.Form.NEW_NAME)
                .map(Phrase::label)
                .collect(Collectors.toSet())
                .containsAll(sample.words("c\\d+"));
    }
}
