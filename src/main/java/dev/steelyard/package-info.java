/**
 * Internal. Wires the stages together for the command line. No Java class of Steelyard is an API: what it keeps stable
 * is the flow language, the command line and its JSON.
 */
@NullMarked
package dev.steelyard;

import org.jspecify.annotations.NullMarked;
