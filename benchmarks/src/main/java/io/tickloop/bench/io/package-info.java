/** The workload on bare I/O events: a chain of socket pairs. */
@NullMarked
package io.tickloop.bench.io;

import org.jspecify.annotations.NullMarked;
