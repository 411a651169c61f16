/** Sums the samples up, and writes the tables. */
@NullMarked
package io.tickloop.bench.report;

import org.jspecify.annotations.NullMarked;
