/**
 * Hooks, wall-clock timers and signals. Any thread may use the events. {@code Hooks} and {@code WallTimers} belong to
 * the loop's thread, and signals are shared by the whole process, under a lock.
 */
@NullMarked
package io.tickloop.core.watchers;

import org.jspecify.annotations.NullMarked;
