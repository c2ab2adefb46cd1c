package dev.steelyard.cli;

/** The exit statuses, which schedulers rely on. */
final class ExitStatus {
    static final int DONE = 0;
    static final int RUN_FAILED = 1;
    static final int WRONG_INPUT = 2;
    static final int ROWS_DIFFER = 3;
    static final int TRY_AGAIN = 75;

    private ExitStatus() {}
}
