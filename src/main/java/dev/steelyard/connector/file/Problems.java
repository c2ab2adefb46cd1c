package dev.steelyard.connector.file;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** The messages that every format shares. */
final class Problems {
    private Problems() {}

    static FileProblem unreadable(DataFile file, IOException cause) {
        return new FileProblem(Code.UNREADABLE_FILE, file.name(), "cannot be read: " + reason(cause), null);
    }

    static FileProblem unwritable(DataFile file, IOException cause) {
        return new FileProblem(Code.UNREADABLE_FILE, file.name(), "cannot be written: " + reason(cause), null);
    }

    static FileProblem empty(DataFile file) {
        int skipped = file.format().skipLines();
        return new FileProblem(
                Code.UNREADABLE_FILE,
                file.name(),
                "is empty" + (skipped > 0 ? " after its skip_lines of " + skipped : "") + ", so it names no columns",
                "check that whatever made it has finished");
    }

    private static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission is denied";
        }
        if (cause instanceof NoSuchFileException) {
            return "it is gone";
        }
        return cause instanceof EOFException ? "it is cut short" : String.valueOf(cause.getMessage());
    }
}
