package dev.steelyard.plan;

import dev.steelyard.catalog.Column;
import java.util.function.Function;

/**
 * A write's staged rows, under the table's column names. Each query is as it can stand after FROM.
 *
 * @param all with the rejected ones
 * @param accepted those that the table gets
 * @param stagedAs the name in the staging table of each column of the table
 */
record Landing(String all, String accepted, boolean judged, Stage stage, Function<Column, String> stagedAs) {}
