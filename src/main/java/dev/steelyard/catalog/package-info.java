/** Internal. Types, tables, keys and statistics, as values. */
@NullMarked
package dev.steelyard.catalog;

import org.jspecify.annotations.NullMarked;
