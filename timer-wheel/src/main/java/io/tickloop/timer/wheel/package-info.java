/** A timer queue that is a hierarchical wheel, with exact deadlines and order. */
@NullMarked
package io.tickloop.timer.wheel;

import org.jspecify.annotations.NullMarked;
