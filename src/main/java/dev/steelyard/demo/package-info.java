/** Internal. Sample data and a sample flow, made over plain JDBC so that they owe nothing to the compiler. */
@NullMarked
package dev.steelyard.demo;

import org.jspecify.annotations.NullMarked;
