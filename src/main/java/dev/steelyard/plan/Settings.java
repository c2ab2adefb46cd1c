package dev.steelyard.plan;

import dev.steelyard.site.Site;
import java.util.Map;

/**
 * What a plan is for, beyond its placement.
 *
 * @param runTag makes the names of this plan's staging tables unique
 * @param rehearsal whether the plan stops at its staged changes, takes no lock that blocks a writer, and commits nothing
 * @param stagingSchemas for the sites whose connections set one
 */
public record Settings(String runTag, boolean rehearsal, Map<Site, String> stagingSchemas) {}
