/** Timeouts that can stand still, and rate limits. They are for the loop's thread. */
@NullMarked
package io.tickloop.net.time;

import org.jspecify.annotations.NullMarked;
