package dev.steelyard.site;

/** How much a transfer carried. The bytes are those of the values, without any framing, so that sites compare. */
public record Moved(long rows, long bytes) {}
