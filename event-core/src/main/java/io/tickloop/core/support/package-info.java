/** Clocks, durations, text and the reporting of errors. It knows nothing of the loop, and any thread may use it. */
@NullMarked
package io.tickloop.core.support;

import org.jspecify.annotations.NullMarked;
