package dev.steelyard.site;

/** Hears, every few thousand rows, how many a read has given so far. */
@FunctionalInterface
public interface Progress {
    Progress NONE = rows -> {};

    void reached(long rows);
}
