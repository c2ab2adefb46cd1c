/** Internal. Checks each step against the catalogs and lowers it to nodes and effects, reporting every mistake. */
@NullMarked
package dev.steelyard.algebra.lowering;

import org.jspecify.annotations.NullMarked;
