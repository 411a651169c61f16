/** The rows: their workloads and contenders. */
@NullMarked
package io.tickloop.bench.plan;

import org.jspecify.annotations.NullMarked;
