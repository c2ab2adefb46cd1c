/** Internal. Executes plans, and compares what they stage. It decides nothing. */
@NullMarked
package dev.steelyard.run;

import org.jspecify.annotations.NullMarked;
