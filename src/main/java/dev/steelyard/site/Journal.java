package dev.steelyard.site;

/** Where DDL commits, a table in each schema holds the statements that restore what a load has lifted. */
public final class Journal {
    public static final String TABLE = "steelyard_state_journal";
    public static final int FORMAT_VERSION = 1;

    private Journal() {}
}
