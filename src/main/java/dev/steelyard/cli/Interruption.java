package dev.steelyard.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.steelyard.Steelyard;
import dev.steelyard.plan.Task;
import dev.steelyard.run.Listener;
import dev.steelyard.site.SiteException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C into an ordinary failure, so that a run still rolls back, tidies up and says what it left. */
final class Interruption {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final CountDownLatch reported = new CountDownLatch(1);
    private volatile @Nullable Steelyard watched;
    private volatile boolean requested;

    void watch(Steelyard steelyard) {
        watched = steelyard;
    }

    /** The command has printed its last word. */
    void release() {
        watched = null;
        reported.countDown();
    }

    /** Runs as the JVM shuts down. A server would go on with a statement whose client has gone, and keep its locks. */
    void stop() {
        Steelyard steelyard = watched;
        if (steelyard != null) {
            requested = true;
            steelyard.cancel();
            boolean unused = Uninterruptibles.awaitUninterruptibly(reported, PATIENCE);
        }
    }

    /** Cancelling misses a run that is between two statements, so this stops it there, unless it is already committing. */
    Listener guard(Listener progress) {
        return new Listener() {
            @Override
            public void started(Task task, int done, int total) {
                if (requested && task.phase().compareTo(Task.Phase.COMMIT) < 0) {
                    throw new SiteException(task.site().name(), SiteException.Fault.LASTING, "interrupted", null, null);
                }
                progress.started(task, done, total);
            }

            @Override
            public void moved(long rows) {
                progress.moved(rows);
            }

            @Override
            public void finished() {
                progress.finished();
            }
        };
    }
}
