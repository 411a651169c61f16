/** Asking the kernel how much of a TCP socket's output it still holds. Each class says which threads may use it. */
@NullMarked
package io.tickloop.net.kernel;

import org.jspecify.annotations.NullMarked;
