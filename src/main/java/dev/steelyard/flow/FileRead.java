package dev.steelyard.flow;

/** Reads a file, or the files of a glob. */
public record FileRead(FileSettings file) implements Operation {}
