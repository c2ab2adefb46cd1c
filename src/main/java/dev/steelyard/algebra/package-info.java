/**
 * Internal. A flow as a graph of Calcite operators that ends in effects. The graph is ours, not a planner's: a planner
 * would merge equal nodes, rewrite a shared one once for each reader, and lose the step that each came from.
 */
@NullMarked
package dev.steelyard.algebra;

import org.jspecify.annotations.NullMarked;
