/**
 * Where bytes wait: the buffers that the connections of a loop share, the queue of what one connection has to send, and
 * the budget that bounds them all. Each class says which threads may use it.
 */
@NullMarked
package io.tickloop.net.buffer;

import org.jspecify.annotations.NullMarked;
