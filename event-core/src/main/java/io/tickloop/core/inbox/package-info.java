/**
 * What other threads hand to the loop: the queues that they submit to, the limit on those, the alarm that wakes the
 * loop, and their requests to stop it. Any thread may produce, and the loop's thread consumes. It knows nothing of
 * events.
 */
@NullMarked
package io.tickloop.core.inbox;

import org.jspecify.annotations.NullMarked;
