package dev.steelyard.run;

import dev.steelyard.plan.Task;

/** Hears how far a run has come. */
public interface Listener {
    Listener NONE = new Listener() {};

    default void started(Task task, int done, int total) {}

    /** The rows that the current transfer has moved. */
    default void moved(long rows) {}

    default void finished() {}
}
