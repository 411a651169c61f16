/** An event loop: timers, I/O readiness and signals on one thread. Start at {@link io.tickloop.EventBase}. */
@NullMarked
package io.tickloop;

import org.jspecify.annotations.NullMarked;
