/** What a round measures, and the clocks and checks that every workload shares. */
@NullMarked
package io.tickloop.bench.measure;

import org.jspecify.annotations.NullMarked;
