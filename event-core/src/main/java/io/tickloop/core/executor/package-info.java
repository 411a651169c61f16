/**
 * The {@link java.util.concurrent.ScheduledExecutorService} over a base. Any thread may use its classes, and none of
 * them touches what belongs to the loop's thread.
 */
@NullMarked
package io.tickloop.core.executor;

import org.jspecify.annotations.NullMarked;
