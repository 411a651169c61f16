/** Compiles and runs the C drivers, whose sources are this package's resources. */
@NullMarked
package io.tickloop.bench.c;

import org.jspecify.annotations.NullMarked;
