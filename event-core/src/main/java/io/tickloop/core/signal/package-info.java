/**
 * Catches the process's signals through {@code sun.misc.Signal}, beside whatever other handlers it has. It knows
 * nothing of the loop, and any thread may use it.
 */
@NullMarked
package io.tickloop.core.signal;

import org.jspecify.annotations.NullMarked;
