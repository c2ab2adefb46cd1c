/** Internal. Reads the files under {@code dialects/} and {@code sql-templates/}, and spells SQL from them. */
@NullMarked
package dev.steelyard.dialect;

import org.jspecify.annotations.NullMarked;
