/** Internal. Shows plans, outcomes, rows and mistakes as text and as JSON. */
@NullMarked
package dev.steelyard.report;

import org.jspecify.annotations.NullMarked;
