/**
 * Counters, the stall detector and Flight Recorder events. The loop's thread writes the counters, and any thread may
 * read them.
 */
@NullMarked
package io.tickloop.core.monitor;

import org.jspecify.annotations.NullMarked;
