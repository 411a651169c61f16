/**
 * What to implement for a {@linkplain io.tickloop.spi.Backend backend} or a {@linkplain io.tickloop.spi.TimerQueue
 * timer queue} of your own. {@link java.util.ServiceLoader} finds the providers.
 */
@NullMarked
package io.tickloop.spi;

import org.jspecify.annotations.NullMarked;
