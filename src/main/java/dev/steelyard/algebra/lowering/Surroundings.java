package dev.steelyard.algebra.lowering;

/** What lowering learns from outside the flow's file. */
public record Surroundings(Sites sites, MarkStore marks, Inquiry inquiry) {}
