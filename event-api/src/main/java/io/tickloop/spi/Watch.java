package io.tickloop.spi;

import io.tickloop.Feature;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/**
 * All that a loop wants to know about one channel or raw descriptor. The loop implements it, and a {@link Backend}
 * reads it on the loop's thread. A backend is asked only for the {@linkplain Feature features} that it declares.
 */
public interface Watch {
    /** {@return the non-blocking channel, or null for a raw descriptor} */
    @Nullable
    SelectableChannel channel();

    /**
     * {@return the raw descriptor}
     *
     * @throws IllegalStateException if this watch has a channel
     */
    int descriptor();

    /** {@return whether to report that it can read or accept} */
    boolean wantsRead();

    /** {@return whether to report that it can write or finish connecting} */
    boolean wantsWrite();

    /** {@return whether to report that the peer has closed its sending side} */
    boolean wantsPeerClose();

    /** {@return whether to report only changes of readiness} */
    boolean isEdgeTriggered();

    /** {@return what the backend last attached, or null} */
    @Nullable
    Object attachment();

    /**
     * Keeps the backend's own state with this watch, which saves it a map.
     *
     * @param attachment the state, or null for none
     */
    void attach(@Nullable Object attachment);
}
