/** The two commands of the harness: {@link io.tickloop.bench.Bench} and {@link io.tickloop.bench.Single}. */
@NullMarked
package io.tickloop.bench;

import org.jspecify.annotations.NullMarked;
