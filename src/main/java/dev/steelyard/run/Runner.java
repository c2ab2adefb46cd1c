package dev.steelyard.run;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.plan.Plan;
import dev.steelyard.plan.Task;
import dev.steelyard.site.Moved;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.SiteException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Executes the tasks of one plan, phase by phase. */
public final class Runner {
    private final Plan plan;
    private final Listener listener;
    private final Function<List<Field>, RowSink> output;
    private final List<Outcome.Movement> transfers = new ArrayList<>();
    private final Map<Task.Tally, Long> tallies = new HashMap<>();
    private final List<String> committed = new ArrayList<>();
    private final Set<Task> done = Collections.newSetFromMap(new IdentityHashMap<>());
    private Duration time = Duration.ZERO;

    public Runner(Plan plan, Listener listener, Function<List<Field>, RowSink> output) {
        this.plan = plan;
        this.listener = listener;
        this.output = output;
    }

    /** For a plan that hands no rows to its caller. */
    public Runner(Plan plan, Listener listener) {
        this(plan, listener, fields -> new ObjectRows(fields, row -> {}));
    }

    public Outcome run() {
        try {
            EnumSet.range(Task.Phase.PREPARE, Task.Phase.TIDY).forEach(this::execute);
            return outcome();
        } catch (RunFailure failure) {
            undo(failure);
            throw failure;
        } finally {
            listener.finished();
        }
    }

    void execute(Task.Phase phase) {
        plan.tasks(phase).forEach(this::execute);
    }

    void execute(Task task) {
        long started = System.nanoTime();
        try {
            listener.started(task, done.size(), plan.tasks().size());
            if (task instanceof Task.Transfer transfer) {
                Moved moved = transfer.to()
                        .pull(
                                task.site(),
                                task.sql(),
                                transfer.read(),
                                transfer.table(),
                                transfer.loaded(),
                                listener::moved);
                transfers.add(new Outcome.Movement(transfer, moved));
                count(transfer.tally(), moved.rows());
            } else if (task instanceof Task.Deliver deliver) {
                task.site().read(task.sql(), deliver.fields(), output.apply(deliver.fields()), listener::moved);
            } else if (task instanceof Task.Count count) {
                Object rows = ObjectRows.fetch(task.site(), task.sql(), List.of(new Field("count", DataType.BIGINT)))
                        .get(0)
                        .get(0);
                count(count.tally(), (Long) requireNonNull(rows));
            } else if (task instanceof Task.Statement statement) {
                count(statement.tally(), task.site().execute(task.sql()));
            }
        } catch (SiteException e) {
            throw new RunFailure(task, e, committed);
        }
        if (task.purpose().equals(Plan.COMMITTING)) {
            committed.add(task.site().name());
        }
        done.add(task);
        time = time.plusNanos(System.nanoTime() - started);
    }

    Outcome outcome() {
        return new Outcome(plan, time, List.copyOf(transfers), Map.copyOf(tallies));
    }

    private void count(Task.@Nullable Tally tally, long rows) {
        if (tally != null) {
            tallies.merge(tally, rows, Long::sum);
        }
    }

    /** Closing the sites would roll back too, but what cannot roll back must be removed after that, not before. */
    private void undo(RunFailure failure) {
        List<Task> prepared = plan.tasks(Task.Phase.PREPARE);
        for (Task task : plan.tasks(Task.Phase.UNDO)) {
            boolean applies = !committed.contains(task.site().name())
                    && prepared.stream()
                            .filter(made -> made.site().equals(task.site())
                                    && made.purpose().equals(task.purpose()))
                            .allMatch(done::contains);
            try {
                if (applies) {
                    task.site().execute(task.sql());
                }
            } catch (SiteException e) {
                failure.addSuppressed(e);
            }
        }
    }
}
