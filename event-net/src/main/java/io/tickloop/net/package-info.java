/**
 * Buffered connections on an event loop. A {@link io.tickloop.net.Listener} accepts them, {@link
 * io.tickloop.net.Connection#connect} makes them, and a {@link io.tickloop.net.ConnectionHandler} is told what happens
 * to each. Callbacks and {@link io.tickloop.net.Input} belong to the loop's thread; all else works from any thread.
 */
@NullMarked
package io.tickloop.net;

import org.jspecify.annotations.NullMarked;
