/** Common timeouts: one first-in, first-out list for each duration, around another timer queue. */
@NullMarked
package io.tickloop.timer.common;

import org.jspecify.annotations.NullMarked;
