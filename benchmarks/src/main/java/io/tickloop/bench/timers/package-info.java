/** The timer workloads, and one adapter for each kind of scheduler. */
@NullMarked
package io.tickloop.bench.timers;

import org.jspecify.annotations.NullMarked;
