/**
 * Internal. Types expressions by the language's rules and lowers them to a small set of primitive calls, which are what
 * dialect files spell. Calcite parses them and holds them, but never folds or coerces them: its rules for that differ.
 */
@NullMarked
package dev.steelyard.algebra.expression;

import org.jspecify.annotations.NullMarked;
