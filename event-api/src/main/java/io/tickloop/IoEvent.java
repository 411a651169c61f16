package io.tickloop;

import java.nio.channels.SelectableChannel;

/**
 * An event that waits until a channel or a raw descriptor is ready. Several may watch the same one.
 *
 * <p>Readiness beats the timeout: the event times out only if a poll at or after its deadline found it not ready, so a
 * pause of the JVM does not time out live connections.
 *
 * <p>If its channel is closed while watched, the event runs once with {@link Ready#isClosed} within a second, and is
 * then no longer pending. A close during the event's own callback counts as that callback's doing, and ends the event
 * with no further run. A raw descriptor gives no such notice: cancel its events before you close it.
 */
public interface IoEvent extends Watcher {
    /**
     * {@return the channel}
     *
     * @throws IllegalStateException if the event watches a raw descriptor
     */
    SelectableChannel channel();

    /**
     * {@return the raw descriptor}
     *
     * @throws IllegalStateException if the event watches a channel
     */
    int descriptor();

    /** {@return what the event waits for} */
    Interest interest();

    /**
     * Changes what the event waits for, also while it is pending. Its deadline stays.
     *
     * @param interest the new interest
     * @return this event
     */
    IoEvent interest(Interest interest);

    /**
     * Makes the event run when readiness changes, rather than for as long as it lasts. All pending events of one
     * descriptor must agree on this; an add that would mix them throws {@link IllegalStateException}.
     *
     * @return this event
     * @throws UnsupportedOperationException if the backend lacks {@link Feature#EDGE_TRIGGERING}
     * @throws IllegalStateException if the event is pending
     */
    IoEvent edgeTriggered();

    @Override
    IoEvent persistent();

    @Override
    IoEvent priority(int priority);

    @Override
    IoEvent missedTicks(MissedTicks policy);

    @Override
    IoEvent daemon();

    @Override
    IoEvent named(String name);
}
