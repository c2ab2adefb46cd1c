package dev.steelyard.flow;

import java.util.List;

/** Reads a file, or the files of a glob. */
public record FileRead(FileSettings file, List<Text> sortedBy) implements Operation {}
