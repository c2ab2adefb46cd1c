package dev.steelyard.cli;

import dev.steelyard.plan.Task;
import dev.steelyard.run.Listener;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, which counts tasks and names the current one with its rows. */
final class TerminalProgress implements Listener {
    private @Nullable ProgressBar bar;
    private String doing = "";

    /** Java cannot tell whether standard error is a terminal, so the launcher does. */
    static Listener ifTerminal() {
        return Boolean.getBoolean("steelyard.terminal") ? new TerminalProgress() : Listener.NONE;
    }

    @Override
    public void started(Task task, int done, int total) {
        if (bar == null) {
            PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
            bar = new ProgressBarBuilder()
                    .setStyle(ProgressBarStyle.ASCII)
                    .setConsumer(new ConsoleProgressBarConsumer(err))
                    .setUpdateIntervalMillis(200)
                    .continuousUpdate()
                    .hideEta()
                    .clearDisplayOnFinish()
                    .build();
        }
        doing = task.purpose();
        bar.maxHint(total).stepTo(done).setExtraMessage(doing);
    }

    @Override
    public void moved(long rows) {
        if (bar != null) {
            bar.setExtraMessage(String.format(Locale.ROOT, "%,d rows, to %s", rows, doing));
        }
    }

    @Override
    public void finished() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
