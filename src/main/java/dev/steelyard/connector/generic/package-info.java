/** Internal. Reaches any database through the user's own JDBC driver, knowing only what JDBC and a dialect file say. */
@NullMarked
package dev.steelyard.connector.generic;

import org.jspecify.annotations.NullMarked;
