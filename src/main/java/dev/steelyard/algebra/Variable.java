package dev.steelyard.algebra;

import dev.steelyard.site.Site;

/**
 * A value that a script reads at its start, and keeps in its session.
 *
 * @param query gives one row of one column
 * @param subject what messages call it
 */
public record Variable(int number, Site site, String query, String subject) {}
