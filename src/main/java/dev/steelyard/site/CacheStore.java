package dev.steelyard.site;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Where the rows of persistent lookups are kept between runs. */
public interface CacheStore {
    /** The place of one set of rows. Its methods throw {@link SiteException}. */
    interface Entry {
        /** Of the rows that were there when the command first asked, if any sound ones were. */
        Optional<Duration> age();

        long rows();

        /** Gives those rows, even if another run has replaced them since. */
        Moved read(RowSink sink);

        /** Takes new rows, which replace those once the run has committed. */
        Moved save(Duration maxAge, Function<RowSink, Moved> source);
    }

    /** The key is a digest of all that decides the rows. */
    Entry entry(String key);
}
