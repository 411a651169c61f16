/**
 * Gets events and tasks from any thread to their callbacks: the state word, the inbox, the timer queues, the queues of
 * work and dispatch. It knows nothing of channels, hooks or executors.
 *
 * <p>{@code Engine} and the events are for any thread. All that {@code Engine.loopSide()} leads to belongs to the
 * loop's thread. {@code EventState} says what the two sides share, and how each race between them ends.
 */
@NullMarked
package io.tickloop.core.engine;

import org.jspecify.annotations.NullMarked;
