/** A timer queue that is an indexed min-heap. */
@NullMarked
package io.tickloop.timer.heap;

import org.jspecify.annotations.NullMarked;
