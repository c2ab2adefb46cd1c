package dev.steelyard.run;

import dev.steelyard.place.StepPlacement;
import dev.steelyard.plan.Plan;
import dev.steelyard.plan.Task;
import dev.steelyard.site.Moved;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run did. */
public record Outcome(Plan plan, Duration time, List<Movement> transfers, Map<Task.Tally, Long> tallies) {
    public record Movement(Task.Transfer transfer, Moved moved) {}

    public long count(String step, Task.Counter counter) {
        return tallies.getOrDefault(new Task.Tally(step, counter), 0L);
    }

    /** The steps other than writes that rejected a row or warned of one, in the flow's order. */
    public List<String> objectors() {
        return plan.steps().stream()
                .map(StepPlacement::id)
                .filter(id -> plan.targets().stream()
                        .noneMatch(target -> target.step().equals(id)))
                .filter(id -> count(id, Task.Counter.REJECTED) + count(id, Task.Counter.WARNED) > 0)
                .toList();
    }

    /** The rows of each output that no step reads, by names such as {@code lanes.default}. */
    public Map<String, Long> dropped() {
        Map<String, Long> dropped = new TreeMap<>();
        tallies.forEach((tally, rows) -> {
            if (tally.counter() == Task.Counter.DROPPED) {
                dropped.put(tally.step(), rows);
            }
        });
        return dropped;
    }

    public Moved moved() {
        return new Moved(
                transfers.stream()
                        .mapToLong(movement -> movement.moved().rows())
                        .sum(),
                transfers.stream()
                        .mapToLong(movement -> movement.moved().bytes())
                        .sum());
    }
}
