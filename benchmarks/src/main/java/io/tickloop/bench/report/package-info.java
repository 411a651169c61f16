/** Judges the samples against the targets, and writes the tables and the chart. */
@NullMarked
package io.tickloop.bench.report;

import org.jspecify.annotations.NullMarked;
