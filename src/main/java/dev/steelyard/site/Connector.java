package dev.steelyard.site;

import dev.steelyard.dialect.Dialect;

/** Opens the sites of one kind of database. */
public interface Connector {
    /** Whether the URL, as the user wrote it, names this kind of database. */
    boolean accepts(String url);

    /** The name of its file under {@code dialects/}. */
    String dialectName();

    /** Connects, applies the dialect's {@code session} template, and then runs the address's statements. */
    Site open(Address address, Dialect dialect);
}
