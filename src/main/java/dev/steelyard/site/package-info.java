/** Internal. What a place that runs work must implement: a catalog, statements, and rows in and out. */
@NullMarked
package dev.steelyard.site;

import org.jspecify.annotations.NullMarked;
