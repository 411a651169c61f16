/** {@link io.tickloop.netty.TickloopTimer}, for libraries that take a timer of Netty 4.1 or 4.2. */
@NullMarked
package io.tickloop.netty;

import org.jspecify.annotations.NullMarked;
