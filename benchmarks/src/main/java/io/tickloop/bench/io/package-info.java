/** The I/O workloads: a chain of socket pairs, and an echo server on the loopback interface. */
@NullMarked
package io.tickloop.bench.io;

import org.jspecify.annotations.NullMarked;
