/** Internal. Sites and files that answer from a saved catalog, and the JSON in which it is kept. */
@NullMarked
package dev.steelyard.connector.saved;

import org.jspecify.annotations.NullMarked;
