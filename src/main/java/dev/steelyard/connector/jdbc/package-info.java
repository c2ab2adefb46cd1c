/** Internal. What the sites that are reached through JDBC share. */
@NullMarked
package dev.steelyard.connector.jdbc;

import org.jspecify.annotations.NullMarked;
