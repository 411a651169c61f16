/**
 * Clocks, durations, text, settings, the reporting of errors, and what keeps a loop going when memory or stack runs
 * out. It knows nothing of the loop. Each class says whether it is for one thread or for any.
 */
@NullMarked
package io.tickloop.core.support;

import org.jspecify.annotations.NullMarked;
