/** Opening sockets: looking names up, connecting and binding. Connecting is for the loop's thread. */
@NullMarked
package io.tickloop.net.socket;

import org.jspecify.annotations.NullMarked;
