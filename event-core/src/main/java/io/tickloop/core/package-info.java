/** The loop. Start reading at {@code Loop} for a turn, and at {@code EventState} for what threads share. */
@NullMarked
package io.tickloop.core;

import org.jspecify.annotations.NullMarked;
