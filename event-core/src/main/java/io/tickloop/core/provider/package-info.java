/** Finds and chooses backends and timer queues. It runs on the thread that builds a base. */
@NullMarked
package io.tickloop.core.provider;

import org.jspecify.annotations.NullMarked;
