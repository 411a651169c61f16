package io.tickloop.core;

import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Watch;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** One {@linkplain Targets target}: its events, and what the backend was last asked for. It needs the loop's lock. */
final class IoWatch extends Members implements Watch {
    final Object target;

    /** Whether the table has let go of it. The target's next event gets a new one. */
    boolean retired;

    /** Whether its events are edge-triggered. */
    boolean wantsEdges;

    /** Whether it is on the table's list of changes, and the next one there. */
    boolean changed;

    @Nullable
    IoWatch nextChanged;

    /** Whether to tell the backend even if the interest is what it was. */
    boolean forceRearm;

    /** Whether it has events, none of which wants anything for now. */
    boolean paused;

    /** Whether the backend has it. */
    boolean held;

    /** The {@link Reasons} that the backend watches for, or zero if it has to be told again. */
    byte registered;

    boolean edgeTriggered;

    private @Nullable Object attachment;

    IoWatch(Object target) {
        this.target = target;
    }

    /** Throws if it has another event that is added, and is triggered in the other way than this one. */
    void checkTriggering(ChannelEvent event) {
        for (ChannelEvent other = first; other != null && wantsEdges != event.edgeTriggered; other = other.next) {
            if (other.isAdded() && other.edgeTriggered != event.edgeTriggered) {
                throw new IllegalStateException("Cannot mix edge-triggered and level-triggered events on " + this
                        + ": call edgeTriggered() on all of its events, or on none");
            }
        }
    }

    boolean isRaw() {
        return target instanceof Integer;
    }

    boolean isClosed() {
        return target instanceof SelectableChannel channel && !channel.isOpen();
    }

    /** Whether others wait for its address, so that its descriptor has to be let go at once. */
    boolean holdsPort() {
        return target instanceof ServerSocketChannel || target instanceof DatagramChannel;
    }

    @Override
    public @Nullable SelectableChannel channel() {
        return target instanceof SelectableChannel channel ? channel : null;
    }

    @Override
    public int descriptor() {
        return Targets.descriptor(target);
    }

    @Override
    public boolean wantsRead() {
        return (registered & Reasons.READ) != 0;
    }

    @Override
    public boolean wantsWrite() {
        return (registered & Reasons.WRITE) != 0;
    }

    @Override
    public boolean wantsPeerClose() {
        return (registered & Reasons.PEER_CLOSED) != 0;
    }

    @Override
    public boolean isEdgeTriggered() {
        return edgeTriggered;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public void attach(@Nullable Object attachment) {
        this.attachment = attachment;
    }

    @Override
    public String toString() {
        return Targets.describe(target);
    }
}
