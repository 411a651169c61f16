/** What stands between a connection and its channel: nothing, or TLS. It is for the loop's thread. */
@NullMarked
package io.tickloop.net.transport;

import org.jspecify.annotations.NullMarked;
