package dev.steelyard.catalog;

/**
 * What a database's own planner expects of a query.
 *
 * @param rowBytes the average size of a row, or 0 if it does not tell
 */
public record QueryEstimate(double rows, int rowBytes) {}
