/**
 * What users call, and what puts the other packages together: the builder, the base, the turn of the loop, running and
 * closing, groups and the dump. Start reading at {@code Loop}.
 *
 * <p>Any thread calls {@code LoopBase} and {@code Runner}. {@code Loop} belongs to the thread that is running it.
 */
@NullMarked
package io.tickloop.core;

import org.jspecify.annotations.NullMarked;
