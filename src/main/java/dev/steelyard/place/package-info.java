/** Internal. Decides where each node may run, then where it should, and keeps the reason. */
@NullMarked
package dev.steelyard.place;

import org.jspecify.annotations.NullMarked;
