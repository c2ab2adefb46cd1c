/** Internal. A flow as immutable records with source positions, and the reader of its YAML. */
@NullMarked
package dev.steelyard.flow;

import org.jspecify.annotations.NullMarked;
