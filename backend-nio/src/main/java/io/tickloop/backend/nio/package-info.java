/** A backend on {@link java.nio.channels.Selector}, for every platform. */
@NullMarked
package io.tickloop.backend.nio;

import org.jspecify.annotations.NullMarked;
