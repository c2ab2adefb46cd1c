/** Internal. H2 as a site, embedded or as a server. */
@NullMarked
package dev.steelyard.connector.h2;

import org.jspecify.annotations.NullMarked;
