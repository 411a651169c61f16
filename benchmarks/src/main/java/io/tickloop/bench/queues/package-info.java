/** The timer queues alone, as data structures with no loop and no clock, under JMH. */
@NullMarked
package io.tickloop.bench.queues;

import org.jspecify.annotations.NullMarked;
