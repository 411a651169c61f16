package io.tickloop;

/**
 * Why a callback runs. Reasons that come together are merged, and the callback runs once. It is immutable. A hook or an
 * idle callback that runs in its turn has none of these reasons.
 */
public interface Ready {
    /** {@return whether the channel can read or accept} */
    boolean isReadable();

    /** {@return whether the channel can write or finish connecting} */
    boolean isWritable();

    /** {@return whether the deadline has passed} Never together with readiness, which beats it. */
    boolean isTimeout();

    /** {@return whether {@link Event#activate} was called} */
    boolean isManual();

    /** {@return whether the channel was closed while watched} The event is then no longer pending. */
    boolean isClosed();

    /** {@return whether the peer has closed its sending side} Only for {@link Interest#PEER_CLOSE}. */
    boolean isPeerClosed();

    /** {@return whether the signal has arrived, once or more} */
    boolean isSignal();
}
