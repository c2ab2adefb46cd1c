package dev.steelyard.site;

import dev.steelyard.diagnostic.Code;
import org.jspecify.annotations.Nullable;

/** What keeps a whole file from being read or written. Its message starts with the file's name. */
public final class FileProblem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;
    private final @Nullable String hint;

    public FileProblem(Code code, String file, String complaint, @Nullable String hint) {
        super(file + " " + complaint);
        this.code = code;
        this.hint = hint;
    }

    public Code code() {
        return code;
    }

    public @Nullable String hint() {
        return hint;
    }
}
