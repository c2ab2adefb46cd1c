/** Internal. The command line: options in, a report and an exit status out. */
@NullMarked
package dev.steelyard.cli;

import org.jspecify.annotations.NullMarked;
