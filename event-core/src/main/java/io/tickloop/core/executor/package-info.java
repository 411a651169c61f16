/**
 * The {@link java.util.concurrent.ScheduledExecutorService} over a base. Any thread may use its classes. {@code
 * Task} says how each race for a task ends, and {@code TaskList} how a shutdown finds every task.
 */
@NullMarked
package io.tickloop.core.executor;

import org.jspecify.annotations.NullMarked;
