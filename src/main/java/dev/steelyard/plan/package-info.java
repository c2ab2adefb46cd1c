/** Internal. Cuts a placed graph into tasks, and renders all their SQL. What a run executes is decided here. */
@NullMarked
package dev.steelyard.plan;

import org.jspecify.annotations.NullMarked;
