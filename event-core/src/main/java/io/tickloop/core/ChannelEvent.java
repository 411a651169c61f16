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
    private volatile Interest interest;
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
        this.interest = checked(interest);
        target.checkUsable();
    }

    @Override
    IoEvent self() {
        return this;
    }

    @Override
    public SelectableChannel channel() {
        SelectableChannel channel = target.channel();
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
        return interest;
    }

    @Override
    public IoEvent interest(Interest next) {
        if (checked(next) != interest) {
            interest = next;
            if (isAdded()) {
                resubmit();
            }
        }
        return this;
    }

    private Interest checked(Interest candidate) {
        if (requireNonNull(candidate, "interest") == Interest.PEER_CLOSE) {
            details().loop.backend.require(Feature.PEER_CLOSE, "Interest.PEER_CLOSE");
        }
        target.checkInterest(candidate);
        return candidate;
    }

    /** The interest as {@link Reasons}. */
    int wanted() {
        return switch (interest) {
            case READ -> Reasons.READ;
            case WRITE -> Reasons.WRITE;
            case READ_WRITE -> Reasons.READ | Reasons.WRITE;
            case PEER_CLOSE -> Reasons.PEER_CLOSED;
        };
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
            target.checkInterest(interest);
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
        return super.survivesRun() && !target.isClosed();
    }

    @Override
    int reasons(long claimed) {
        int reasons = super.reasons(claimed);
        return target.isClosed() ? Reasons.CLOSED | (reasons & Reasons.MANUAL) : reasons;
    }

    @Override
    void invoke(Ready ready) throws Exception {
        try {
            callback.run(this, ready);
        } finally {
            if (target.isClosed()) {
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
        return interest + " on " + target;
    }
}
