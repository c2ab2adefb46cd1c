package dev.steelyard.report;

import dev.steelyard.plan.Task;
import dev.steelyard.run.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The time that a run spent at one site for one purpose.
 *
 * @param to the other end, if it was a transfer
 */
record Spell(String site, @Nullable String to, String purpose, Duration time) {
    /** In the order in which they began. */
    static List<Spell> of(Outcome outcome) {
        Map<Spell, Duration> times = new LinkedHashMap<>();
        for (Outcome.Timing timing : outcome.timings()) {
            Task task = timing.task();
            String to =
                    Task.movement(task).map(transfer -> transfer.to().name()).orElse(null);
            times.merge(new Spell(task.site().name(), to, purpose(task), Duration.ZERO), timing.time(), Duration::plus);
        }
        List<Spell> spells = new ArrayList<>();
        times.forEach((spell, time) -> spells.add(new Spell(spell.site, spell.to, spell.purpose, time)));
        return spells;
    }

    private static String purpose(Task task) {
        return switch (task.phase()) {
            case PREPARE -> "get ready";
            case BEGIN -> "begin, and wait for locks";
            case TIDY -> "tidy up";
            case WORK, COMMIT, RESTORE, UNDO -> task.purpose();
        };
    }
}
