/**
 * Races between two threads, run by jcstress on the real classes through the public API. Each test lists the outcomes
 * that the contract allows, and any other fails it. Times are whole seconds on a {@link io.tickloop.stress.races.Rig}'s
 * virtual clock.
 */
@NullMarked
package io.tickloop.stress.races;

import org.jspecify.annotations.NullMarked;
