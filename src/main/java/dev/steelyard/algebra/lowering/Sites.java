package dev.steelyard.algebra.lowering;

import dev.steelyard.site.Site;

/** Connects on first use. Two connections that reach one database give one site. */
@FunctionalInterface
public interface Sites {
    /** Throws an InvalidFlowException if the connection is unknown or cannot be opened. */
    Site open(String connection);
}
