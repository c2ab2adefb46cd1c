package dev.steelyard.diagnostic;

/** A position in a user's file. Lines and columns count from 1; line 0 stands for the whole file. */
public record Span(String file, int line, int column) {
    public static final Span COMMAND_LINE = whole("command line");

    public static Span whole(String file) {
        return new Span(file, 0, 0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
