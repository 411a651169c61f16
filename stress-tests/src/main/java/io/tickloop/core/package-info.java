/** Races that need the engine's insides. */
@NullMarked
package io.tickloop.core;

import org.jspecify.annotations.NullMarked;
