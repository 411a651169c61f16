package io.tickloop.core;

import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Watch;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One {@linkplain Targets target}: how many events claim it, which of them the loop knows of, and what the backend was
 * last asked for.
 */
final class IoWatch extends Members implements Watch {
    private static final int RETIRED = Integer.MIN_VALUE;
    private static final AtomicIntegerFieldUpdater<IoWatch> CLAIMS =
            AtomicIntegerFieldUpdater.newUpdater(IoWatch.class, "claims");

    final Object target;

    // For any thread.

    /** Level-triggered claims count up from zero, and edge-triggered ones down. */
    private volatile int claims;

    /** Whether the backend has this watch, or is about to get it. It changes under the poller's lock. */
    volatile boolean held;

    // Guarded by the loop's lock.

    /** Whether it is on the table's list of changes, and the next one there. */
    boolean changed;

    @Nullable
    IoWatch nextChanged;

    /** Whether to tell the backend even if the interest is what it was. */
    boolean forceRearm;

    /** Whether it has events, none of which wants anything for now. */
    boolean paused;

    // Guarded by the poller's lock.

    /** The {@link Reasons} that the backend watches for, or zero if it has to be told again. */
    byte registered;

    boolean edgeTriggered;

    private @Nullable Object attachment;

    IoWatch(Object target) {
        this.target = target;
    }

    /** Returns false if the watch is retired, and throws if its claims are of the other kind. */
    boolean tryClaim(boolean edge) {
        while (true) {
            int before = claims;
            if (before == RETIRED) {
                return false;
            }
            if (edge ? before > 0 : before < 0) {
                throw new IllegalStateException("Cannot mix edge-triggered and level-triggered events on " + this
                        + ": call edgeTriggered() on all of its events, or on none");
            }
            if (CLAIMS.compareAndSet(this, before, edge ? before - 1 : before + 1)) {
                return true;
            }
        }
    }

    /** The caller's own claim keeps the sign as it is. */
    void release() {
        CLAIMS.addAndGet(this, claims < 0 ? 1 : -1);
    }

    boolean tryRetire() {
        return CLAIMS.compareAndSet(this, 0, RETIRED) || claims == RETIRED;
    }

    /** Zero if no event claims it, and negative if its events are edge-triggered. */
    int claims() {
        int count = claims;
        return count == RETIRED ? 0 : count;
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
