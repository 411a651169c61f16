package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** An event that watches a channel or a raw descriptor. */
final class ChannelEvent extends WatcherEvent<IoEvent> implements IoEvent {
    final IoTarget target;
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

    ChannelEvent(Loop loop, IoTarget target, Interest interest, Callback<? super IoEvent> callback) {
        super(loop, Kind.IO, false);
        this.target = target;
        this.callback = callback;
        this.channel = target.channel();
        this.wanted = checked(interest);
        target.checkUsable();
    }

    @Override
    IoEvent self() {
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
            details().loop.backend.require(Feature.PEER_CLOSE, "Interest.PEER_CLOSE");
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
        details().loop.backend.require(Feature.EDGE_TRIGGERING, "edgeTriggered()");
        optionsFor("edgeTriggered()");
        edgeTriggered = true;
        return this;
    }

    boolean isEdgeTriggered() {
        return edgeTriggered;
    }

    @Override
    void checkAdd() {
        target.checkUsable();
        if (!isWatching()) {
            target.checkInterest(interest());
            details().loop.io.triggerModes.join(this);
            restarted = true;
        }
    }

    @Override
    void follow() {
        boolean afresh = restarted;
        if (afresh) {
            restarted = false;
        }
        dropUnwantedReadiness();
        details().loop.io.follow(this, afresh);
    }

    /** Forgets readiness that came before a change of interest, and is not part of the new one. */
    void dropUnwantedReadiness() {
        readiness &= wanted() | Reasons.CLOSED;
        if (readiness == 0 && Word.has(word(), Word.READY)) {
            clear(Word.READY);
        }
    }

    @Override
    boolean survivesRun() {
        return super.survivesRun() && !isClosed();
    }

    @Override
    int reasons(long claimed) {
        int reasons = super.reasons(claimed);
        return isClosed() ? Reasons.CLOSED | (reasons & Reasons.MANUAL) : reasons;
    }

    @Override
    void invoke(Ready ready) throws Exception {
        try {
            callback.run(this, ready);
        } finally {
            if (isClosed()) {
                endAdd();
                resubmit();
                details().loop.io.closed(target);
            }
        }
    }

    @Override
    void callbackFailed() {
        mute();
    }

    @Override
    String describe() {
        return interest() + " on " + target;
    }
}
