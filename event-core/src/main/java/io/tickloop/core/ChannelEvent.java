package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.StackReserve;
import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event that watches a channel or a raw descriptor. */
final class ChannelEvent extends WatcherEvent<IoEvent> implements IoEvent {
    /** See {@link Targets}. */
    final Object target;

    boolean edgeTriggered;

    private final IoTable table;
    private final Callback<? super IoEvent> callback;

    // The target's kind, and the interest as Reasons. After a system call, each further object is a cache miss.
    private final boolean hasChannel;
    private volatile byte wanted;

    private @Nullable Consumer<? super Exception> refusalListener;

    /**
     * Set when the kernel has to be asked again even if the interest looks the same to the loop, which may see only the
     * sum of two changes: an edge may have been withdrawn in between, or a raw descriptor's number reused.
     */
    private volatile boolean forceRearm;

    // These need the loop's lock: its latest watch, its entry among that one's Members if it is listed, and the Reasons
    // for which it is counted there.
    @Nullable
    IoWatch watch;

    @Nullable
    ChannelEvent previous;

    @Nullable
    ChannelEvent next;

    byte listedFor;

    ChannelEvent(Engine engine, IoTable table, Object target, Interest interest, Callback<? super IoEvent> callback) {
        super(engine, EventKind.IO, false);
        this.table = table;
        this.target = target;
        this.callback = callback;
        this.hasChannel = target instanceof SelectableChannel;
        this.wanted = checked(interest);
        Targets.checkUsable(target);
    }

    @Override
    IoEvent self() {
        return this;
    }

    // ---- What it watches.

    @Override
    public SelectableChannel channel() {
        if (!hasChannel) {
            throw new IllegalStateException("This event watches a raw descriptor: call descriptor()");
        }
        return (SelectableChannel) target;
    }

    @Override
    public int descriptor() {
        return Targets.descriptor(target);
    }

    @Override
    public Interest interest() {
        return switch (wanted) {
            case 0 -> Interest.NONE;
            case Reasons.READ -> Interest.READ;
            case Reasons.WRITE -> Interest.WRITE;
            case Reasons.PEER_CLOSED -> Interest.PEER_CLOSE;
            default -> Interest.READ_WRITE;
        };
    }

    @Override
    public IoEvent interest(Interest interest) {
        StackReserve.ensure();
        byte reasons = checked(interest);
        if (reasons != wanted) {
            wanted = reasons;
            forceRearm = true;
            if (isAdded()) {
                resubmit();
            }
        }
        return this;
    }

    private byte checked(Interest interest) {
        if (requireNonNull(interest, "interest") == Interest.PEER_CLOSE) {
            table.backend.require(Feature.PEER_CLOSE, "Interest.PEER_CLOSE");
        }
        Targets.checkInterest(target, interest);
        return switch (interest) {
            case NONE -> 0;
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
        return hasChannel && !channel().isOpen();
    }

    @Override
    public IoEvent edgeTriggered() {
        table.backend.require(Feature.EDGE_TRIGGERING, "edgeTriggered()");
        checkNotPending("edgeTriggered()");
        edgeTriggered = true;
        table.hasEdgeEvents = true;
        return this;
    }

    @Override
    public IoEvent onRefusal(Consumer<? super Exception> listener) {
        checkNotPending("onRefusal()");
        refusalListener = requireNonNull(listener, "listener");
        return this;
    }

    // ---- Adding and cancelling, on any thread.

    @Override
    void beforeAdd() {
        Targets.checkUsable(target);
        if (!isAdded()) {
            Targets.checkInterest(target, interest());
            table.checkTriggering(this);
            forceRearm = true;
        }
    }

    @Override
    void afterCancel() {
        Lifecycle lifecycle = options.engine.lifecycle;
        if (lifecycle.isLoopThread() || !lifecycle.isOwned()) {
            table.giveBack(this);
        }
    }

    @Override
    public boolean cancelAndWait() throws InterruptedException {
        boolean wasPending = super.cancelAndWait();
        table.giveBack(this);
        return wasPending;
    }

    // ---- The loop's side.

    /** Whether it is among the {@link Members} of its watch, each of which has a previous one. */
    boolean isListed() {
        return previous != null;
    }

    @Override
    void syncSource() {
        boolean force = forceRearm;
        if (force) {
            forceRearm = false;
        }
        keepReadiness(wanted | Reasons.CLOSED);
        table.sync(this, force);
    }

    /** Cancels an event whose channel cannot be watched, and tells its owner. The lock is not held. */
    void drop(Exception why) {
        if (!cancel()) {
            return;
        }
        if (refusalListener == null) {
            options.engine.errors.callbackFailed(this, why);
            return;
        }
        try {
            refusalListener.accept(why);
        } catch (Throwable error) {
            options.engine.errors.callbackFailed(this, error);
        }
    }

    /** Lets it run for those of the reasons that it wants. */
    void trigger(Levels levels, int reasons) {
        if (listedFor != (isWatching() ? wanted : 0)) {
            // The change may be behind a hole, and the loop would spin on this report meanwhile.
            levels.retryLater(this);
        }
        int relevant = reasons & ((listedFor & wanted) | Reasons.CLOSED);
        if (relevant == 0) {
            return;
        }
        if (relevant != Reasons.CLOSED && mustTimeOut()) {
            forceRearm = true; // In case it gets over its failure, and this was an edge.
        } else {
            levels.index.trigger(this, relevant);
        }
    }

    @Override
    int claim(long now, long anyOfFlags) {
        keepReadiness(wanted | Reasons.CLOSED); // Another thread may have changed the interest since the poll.
        if (isListed()) {
            requireNonNull(watch).noteRun(this);
        }
        return super.claim(now, anyOfFlags);
    }

    /** If another thread's change has not reached the loop, no poll has covered it, so it waits for the next turn. */
    @Override
    boolean leaveQueue(Level level, long dueBy) {
        if (Word.has(clear(Word.SUBMITTED), Word.SUBMITTED)) {
            addOrder = options.engine.sequence.next();
            return false;
        }
        return super.leaveQueue(level, dueBy);
    }

    @Override
    boolean restsAfterFailure() {
        return true;
    }

    @Override
    boolean survivesRun() {
        return super.survivesRun() && !isClosed();
    }

    @Override
    int noteClaim(long claimed, int reasons) {
        int all = super.noteClaim(claimed, reasons);
        return isClosed() ? Reasons.CLOSED | (all & Reasons.MANUAL) : all;
    }

    @Override
    void invoke(Ready ready) throws Exception {
        try {
            callback.run(this, ready);
        } finally {
            if (isClosed()) {
                endAdd();
                resubmit();
                if (watch != null) {
                    table.closed(watch);
                }
            }
        }
    }

    @Override
    String describe() {
        return interest() + " on " + Targets.describe(target);
    }
}
