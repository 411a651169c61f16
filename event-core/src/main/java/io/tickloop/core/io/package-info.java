/**
 * Events that watch channels and raw descriptors, and the table between them and the backend. Any thread may use a
 * {@code ChannelEvent}. The loop's thread applies the changes to the backend, and polls it.
 */
@NullMarked
package io.tickloop.core.io;

import org.jspecify.annotations.NullMarked;
