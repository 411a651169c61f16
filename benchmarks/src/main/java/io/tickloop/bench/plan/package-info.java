/** The rows: their workloads, contenders and targets. */
@NullMarked
package io.tickloop.bench.plan;

import org.jspecify.annotations.NullMarked;
