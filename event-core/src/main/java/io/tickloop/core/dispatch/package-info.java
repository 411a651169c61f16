/**
 * Gets events and tasks to their callbacks: it takes them out of the inbox, keeps the timers and the run queues, and
 * runs the batch. All of it belongs to the loop's thread. Start reading at {@code Dispatch}.
 */
@NullMarked
package io.tickloop.core.dispatch;

import org.jspecify.annotations.NullMarked;
