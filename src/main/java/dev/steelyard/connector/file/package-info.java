/**
 * Files as sources and targets. The engine's own readers load a file whose every line is plain. They count no physical
 * lines and stop at the first oddity, so any other file is read line by line, which gives each reject its place.
 */
@NullMarked
package dev.steelyard.connector.file;

import org.jspecify.annotations.NullMarked;
