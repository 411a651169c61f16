package io.tickloop.core.io;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.Feature;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.event.Engine;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.inbox.Lifecycle;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Handles;
import io.tickloop.core.support.Reasons;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.channels.SelectableChannel;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event that watches a channel or a raw descriptor. */
public final class ChannelEvent extends WatcherEvent<IoEvent> implements IoEvent {
    private static final VarHandle CLAIM = Handles.field(MethodHandles.lookup(), "claim", IoWatch.class);

    /** See {@link Targets}. */
    private final Object target;

    private final IoTable table;
    private final Callback<? super IoEvent> callback;

    // The target's channel, and the interest as Reasons. After a system call, each further object is a cache miss.
    private final @Nullable SelectableChannel channel;
    private volatile byte wanted;

    private boolean edgeTriggered;
    private @Nullable Consumer<? super Exception> refusalListener;

    /**
     * Set when the kernel has to be asked again even if the interest looks the same to the loop, which may see only the
     * sum of two changes: an edge may have been withdrawn in between, or a raw descriptor's number reused.
     */
    private volatile boolean forceRearm;

    /** The watch that counts this event among its {@link Claims}, while it is added. */
    private volatile @Nullable IoWatch claim;

    /** The watch that it claimed last. */
    private volatile @Nullable IoWatch lastClaim;

    /** Set while the loop claims the channel anew, so that a cancel does not miss that claim. */
    private volatile boolean reclaiming;

    // Its entry among a watch's Members, and the Reasons for which it is counted there. These are the loop's.

    @Nullable
    IoWatch listedIn;

    @Nullable
    ChannelEvent previous;

    @Nullable
    ChannelEvent next;

    byte listedFor;

    public ChannelEvent(
            Engine engine, IoTable table, Object target, Interest interest, Callback<? super IoEvent> callback) {
        super(engine, EventKind.IO, false);
        this.table = table;
        this.target = target;
        this.callback = callback;
        this.channel = target instanceof SelectableChannel selectable ? selectable : null;
        this.wanted = checked(interest);
        Targets.checkUsable(target);
    }

    @Override
    protected IoEvent self() {
        return this;
    }

    // ---- What it watches.

    @Override
    public SelectableChannel channel() {
        if (channel == null) {
            throw new IllegalStateException("This event watches a raw descriptor: call descriptor()");
        }
        return channel;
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
        reserveResubmit();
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
        return channel != null && !channel.isOpen();
    }

    @Override
    public IoEvent edgeTriggered() {
        table.backend.require(Feature.EDGE_TRIGGERING, "edgeTriggered()");
        checkNotPending("edgeTriggered()");
        edgeTriggered = true;
        return this;
    }

    @Override
    public IoEvent onRefusal(Consumer<? super Exception> listener) {
        checkNotPending("onRefusal()");
        refusalListener = requireNonNull(listener, "listener");
        return this;
    }

    // ---- Claiming the channel and giving it back, on any thread.

    @Override
    protected void beforeAdd() {
        Targets.checkUsable(target);
        if (!isAdded()) {
            Targets.checkInterest(target, interest());
            claimChannel();
            forceRearm = true;
        }
    }

    @Override
    protected void afterAdd() {
        if (!isAdded()) { // The add has failed, or is over already.
            afterCancel();
        }
    }

    /** Returns the channel's watch, or throws if the channel's other events are triggered in the other way. */
    private IoWatch claimChannel() {
        while (true) {
            IoWatch watch = claim;
            if (watch != null) {
                return watch;
            }
            watch = table.claims.claim(target, edgeTriggered, lastClaim);
            lastClaim = watch;
            if (CLAIM.compareAndSet(this, (IoWatch) null, watch)) {
                return watch;
            }
            watch.release();
        }
    }

    /**
     * For the loop: the watch of an event that is added, or else null. Such an event has its claim already, unless its
     * add has raced with a cancel.
     */
    @Nullable
    IoWatch watchIfAdded() {
        IoWatch watch = claim;
        if (!isAdded()) {
            return null;
        }
        if (watch != null) {
            return watch;
        }
        reclaiming = true;
        try {
            return isAdded() ? claimChannel() : null;
        } finally {
            reclaiming = false;
        }
    }

    /**
     * Ends the claim, if there is one, and returns the watch that it claimed last. The monitor makes a second caller
     * wait until the watch's count has fallen, or it would take that count for another event's, and not give the
     * channel back. It is that of the details, since users can hold the event's own.
     */
    @Nullable
    IoWatch unclaim() {
        synchronized (details()) {
            var watch = (IoWatch) CLAIM.getAndSet(this, (IoWatch) null);
            if (watch != null) {
                watch.release();
            }
        }
        return lastClaim;
    }

    @Override
    protected void afterCancel() {
        Lifecycle lifecycle = engine().lifecycle;
        giveBack(lifecycle.isLoopThread() || !lifecycle.isOwned());
    }

    @Override
    public boolean cancelAndWait() throws InterruptedException {
        boolean wasPending = super.cancelAndWait();
        giveBack(true);
        return wasPending;
    }

    private void giveBack(boolean atOnce) {
        if (isAdded()) {
            return;
        }
        while (reclaiming) {
            LockSupport.parkNanos(this, 1);
        }
        boolean hadClaim = claim != null;
        IoWatch watch = unclaim();
        if (watch == null) {
            return;
        }
        if (hadClaim) {
            resubmit(); // The loop has to drop the watch, or claim it anew if another thread's add came in between.
        }
        if (atOnce && table.poller.giveBack(watch) && !engine().lifecycle.isLoopThread()) {
            resubmit(); // For such an add, it may also have to watch the channel again.
        }
    }

    // ---- The loop's thread.

    @Override
    public void syncRegistration() {
        boolean force = forceRearm;
        if (force) {
            forceRearm = false;
        }
        keepReadiness(wanted | Reasons.CLOSED);
        table.sync(this, force);
    }

    /** Cancels an event whose channel cannot be watched, and tells its owner. */
    void drop(Exception why) {
        if (!cancel()) {
            return;
        }
        if (refusalListener == null) {
            engine().errors.report(this, why);
            return;
        }
        try {
            refusalListener.accept(why);
        } catch (Throwable error) {
            engine().errors.report(this, error);
        }
    }

    /** Lets it run for those of the reasons that it wants. */
    void trigger(EventIndex index, int reasons) {
        if (listedFor != (isWatching() ? wanted : 0)) {
            // The change may be behind a hole, and the loop would spin on this report meanwhile.
            index.revisitSoon(this);
        }
        int relevant = reasons & ((listedFor & wanted) | Reasons.CLOSED);
        if (relevant == 0) {
            return;
        }
        if (relevant != Reasons.CLOSED && isFailingAndOverdue()) {
            forceRearm = true; // In case it gets over its failure, and this was an edge.
        } else {
            index.trigger(this, relevant);
        }
    }

    @Override
    public void beforeRun() {
        keepReadiness(wanted | Reasons.CLOSED); // Another thread may have changed the interest since the poll.
        if (listedIn != null) {
            listedIn.noteRun(this);
        }
    }

    @Override
    public boolean checkBeforeTimeout(long deadline, long now) {
        if (listedIn == null || forceRearm) {
            syncRegistration(); // Another thread's change may be showing in the event, but not have reached the loop.
        }
        return isFailingAndOverdue() || table.pollUnlessDoneSince(listedIn, deadline, now);
    }

    @Override
    protected boolean restsAfterFailure() {
        return true;
    }

    @Override
    protected boolean survivesRun() {
        return super.survivesRun() && !isClosed();
    }

    @Override
    protected int reasons(long claimed) {
        int reasons = super.reasons(claimed);
        return isClosed() ? Reasons.CLOSED | (reasons & Reasons.MANUAL) : reasons;
    }

    @Override
    protected void invoke(Ready ready) throws Exception {
        try {
            callback.run(this, ready);
        } finally {
            if (isClosed()) {
                endAdd();
                resubmit();
                table.tellOthersOfClose(lastClaim);
            }
        }
    }

    @Override
    protected String describe() {
        return interest() + " on " + Targets.describe(target);
    }
}
