/** Internal. The files in which lookups' rows are kept between runs. */
@NullMarked
package dev.steelyard.connector.cache;

import org.jspecify.annotations.NullMarked;
