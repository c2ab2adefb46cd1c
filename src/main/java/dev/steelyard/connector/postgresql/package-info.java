/** Internal. PostgreSQL as a site: its catalog, and binary COPY in both directions. */
@NullMarked
package dev.steelyard.connector.postgresql;

import org.jspecify.annotations.NullMarked;
