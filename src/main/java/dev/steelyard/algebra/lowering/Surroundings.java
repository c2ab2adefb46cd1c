package dev.steelyard.algebra.lowering;

import dev.steelyard.site.FileStore;

/** What lowering learns from outside the flow's file. */
public record Surroundings(Sites sites, MarkStore marks, Inquiry inquiry, FileStore files) {}
