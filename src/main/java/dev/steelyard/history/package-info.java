/**
 * What runs have counted and timed, and what later plans make of it. It changes estimates and rates, so it can change where
 * a step runs but never its rows.
 */
@NullMarked
package dev.steelyard.history;

import org.jspecify.annotations.NullMarked;
