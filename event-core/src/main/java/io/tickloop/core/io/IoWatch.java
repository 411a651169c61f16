package io.tickloop.core.io;

import io.tickloop.core.engine.Reasons;
import io.tickloop.spi.Watch;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** The events of one target, and what the backend was last asked for on their behalf. It belongs to the loop. */
final class IoWatch implements Watch {
    final IoTarget target;
    final ArrayList<ChannelEvent> events = new ArrayList<>(2);

    /** The event, if there is just one. Going through the list instead costs two cache misses. */
    @Nullable
    ChannelEvent onlyEvent;

    /** The {@link Reasons} that the backend watches for, or zero if it does not know this watch. */
    int registered;

    boolean edgeTriggered;

    /** Whether it is on the change list. */
    boolean changed;

    /** Whether to tell the backend even if the interest is what it was. */
    boolean forceRearm;

    private @Nullable Object attachment;

    IoWatch(IoTarget target) {
        this.target = target;
    }

    void add(ChannelEvent event) {
        events.add(event);
        event.watch = this;
        noteOnlyEvent();
    }

    void remove(ChannelEvent event) {
        events.remove(event);
        event.watch = null;
        noteOnlyEvent();
    }

    private void noteOnlyEvent() {
        onlyEvent = events.size() == 1 ? events.get(0) : null;
    }

    @Override
    public @Nullable SelectableChannel channel() {
        return target.channel();
    }

    @Override
    public int descriptor() {
        return target.descriptor();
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
        return target.toString();
    }
}
