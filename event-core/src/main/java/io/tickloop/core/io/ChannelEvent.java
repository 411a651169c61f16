package io.tickloop.core.io;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.Reasons;
import io.tickloop.core.engine.StateWord;
import io.tickloop.core.engine.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** An event that watches a channel or a raw descriptor. */
public final class ChannelEvent extends WatcherEvent<IoEvent> implements IoEvent {
    final IoTarget target;
    private final IoTable table;
    private final Callback<? super IoEvent> callback;

    // The target's channel, and the interest as Reasons. After a system call, each further object is a cache miss.
    private final @Nullable SelectableChannel channel;
    private volatile int wanted;

    private boolean edgeTriggered;

    /**
     * Set by an add that follows a cancel. The loop may see only the sum of the two, but the kernel must hear of it: an
     * edge may have been withdrawn, or a raw descriptor's number reused.
     */
    private volatile boolean restarted;

    /** Where the loop has attached this event. */
    @Nullable
    IoWatch watch;

    public ChannelEvent(
            Engine engine, IoTable table, IoTarget target, Interest interest, Callback<? super IoEvent> callback) {
        super(engine, EventKind.IO, false);
        this.table = table;
        this.target = target;
        this.callback = callback;
        this.channel = target.channel();
        this.wanted = checked(interest);
        target.checkUsable();
    }

    @Override
    public IoEvent self() {
        return this;
    }

    @Override
    public SelectableChannel channel() {
        if (channel == null) {
            throw new IllegalStateException("This event watches a raw descriptor: call descriptor()");
        }
        return channel;
    }

    @Override
    public int descriptor() {
        return target.descriptor();
    }

    @Override
    public Interest interest() {
        return switch (wanted) {
            case Reasons.READ -> Interest.READ;
            case Reasons.WRITE -> Interest.WRITE;
            case Reasons.PEER_CLOSED -> Interest.PEER_CLOSE;
            default -> Interest.READ_WRITE;
        };
    }

    @Override
    public IoEvent interest(Interest interest) {
        int next = checked(interest);
        if (next != wanted) {
            wanted = next;
            if (isAdded()) {
                resubmit();
            }
        }
        return this;
    }

    private int checked(Interest interest) {
        if (requireNonNull(interest, "interest") == Interest.PEER_CLOSE) {
            table.open.require(Feature.PEER_CLOSE, "Interest.PEER_CLOSE");
        }
        target.checkInterest(interest);
        return switch (interest) {
            case READ -> Reasons.READ;
            case WRITE -> Reasons.WRITE;
            case READ_WRITE -> Reasons.READ | Reasons.WRITE;
            case PEER_CLOSE -> Reasons.PEER_CLOSED;
        };
    }

    /** The interest as {@link Reasons}. */
    int wanted() {
        return wanted;
    }

    private boolean isClosed() {
        return channel != null && !channel.isOpen();
    }

    @Override
    public IoEvent edgeTriggered() {
        table.open.require(Feature.EDGE_TRIGGERING, "edgeTriggered()");
        optionsFor("edgeTriggered()");
        edgeTriggered = true;
        return this;
    }

    boolean isEdgeTriggered() {
        return edgeTriggered;
    }

    @Override
    public void checkAdd() {
        target.checkUsable();
        if (!isWatching()) {
            target.checkInterest(interest());
            table.triggerModes.join(this);
            restarted = true;
        }
    }

    @Override
    public void syncRegistration() {
        boolean forceRearm = restarted;
        if (forceRearm) {
            restarted = false;
        }
        dropUnwantedReadiness();
        table.syncRegistration(this, forceRearm);
    }

    @Override
    public void beforeRun() {
        dropUnwantedReadiness();
    }

    @Override
    public void beforeTimeout(long deadline, long now) {
        table.pollUnlessDoneSince(this, deadline, now);
    }

    /** Forgets readiness that came before a change of interest, and is not part of the new one. */
    void dropUnwantedReadiness() {
        readiness &= wanted() | Reasons.CLOSED;
        if (readiness == 0 && StateWord.has(word(), StateWord.READY)) {
            clear(StateWord.READY);
        }
    }

    @Override
    public boolean survivesRun() {
        return super.survivesRun() && !isClosed();
    }

    @Override
    public int reasons(long claimed) {
        int reasons = super.reasons(claimed);
        return isClosed() ? Reasons.CLOSED | (reasons & Reasons.MANUAL) : reasons;
    }

    @Override
    public void invoke(Ready ready) throws Exception {
        try {
            callback.run(this, ready);
        } finally {
            if (isClosed()) {
                endAdd();
                resubmit();
                table.closed(target);
            }
        }
    }

    @Override
    public void callbackFailed() {
        mute();
    }

    @Override
    public String describe() {
        return interest() + " on " + target;
    }
}
