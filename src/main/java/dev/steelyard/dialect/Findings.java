package dev.steelyard.dialect;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What connecting to a database told about its dialect. With the dialect's files, they make that dialect again.
 *
 * @param product as a user's driver names it; null for a built-in connector
 * @param entries those that no file gave
 * @param hazards by name, whether the database has each
 */
public record Findings(@Nullable String product, Map<String, String> entries, Map<String, Boolean> hazards) {}
