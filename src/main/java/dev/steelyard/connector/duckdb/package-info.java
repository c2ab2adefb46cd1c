/** Internal. The engine: an embedded DuckDB, with Java functions where it would not be exact. */
@NullMarked
package dev.steelyard.connector.duckdb;

import org.jspecify.annotations.NullMarked;
