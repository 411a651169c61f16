/**
 * Events that watch channels and raw descriptors, and the table between them and the backend.
 *
 * <p>Any thread may use a {@code ChannelEvent}, and claim its channel in {@code Claims}. {@code IoTable} and the list of
 * a watch's events belong to the loop's thread. {@code Poller} makes all calls of the backend, under a lock.
 */
@NullMarked
package io.tickloop.core.io;

import org.jspecify.annotations.NullMarked;
