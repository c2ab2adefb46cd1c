package dev.steelyard.random;

import java.util.List;

/** The output of a step, or a query, and its columns. */
record Rows(Phrase source, List<Column> columns) {}
