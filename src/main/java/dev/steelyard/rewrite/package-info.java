/** Internal. Passes over the graph that keep its rows, and pay under every placement. */
@NullMarked
package dev.steelyard.rewrite;

import org.jspecify.annotations.NullMarked;
