/** Internal. Mistakes in what a user wrote, each with a position, a stable code and a hint. */
@NullMarked
package dev.steelyard.diagnostic;

import org.jspecify.annotations.NullMarked;
