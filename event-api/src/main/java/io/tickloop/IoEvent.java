package io.tickloop;

import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;

/**
 * An event that waits until a channel or a raw descriptor is ready. Several may watch the same one.
 *
 * <p>Readiness beats the timeout: the event times out only if a poll at or after its deadline found it not ready, so a
 * pause of the JVM does not time out live connections.
 *
 * <p>If its channel is closed while watched, the event runs once with {@link Ready#isClosed} within a second, and is
 * then no longer pending. A close during the event's own callback counts as that callback's doing, and ends the event
 * with no further run. A raw descriptor gives no such notice: cancel its events before you close it.
 *
 * <p>Once a channel's last event is cancelled, by {@link #cancel} on the loop's thread or between runs, or by {@link
 * #cancelAndWait} anywhere, the channel is yours again: it can be made blocking, and closing a listening or datagram
 * channel frees its port at once. A one-shot that has fired needs that call too, though it returns false.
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
     * Changes what the event waits for, also while it is pending. Its deadline stays. {@link Interest#NONE} pauses it.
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

    /**
     * Says who is told if the system refuses to watch the channel, as when it has run out of watches. That is found out
     * after the add has returned. The event is then cancelled, and its callback does not run.
     *
     * @param listener called on the loop's thread, in place of the base's {@link ErrorHandler}
     * @return this event
     * @throws IllegalStateException if the event is pending
     */
    IoEvent onRefusal(Consumer<? super Exception> listener);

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
