package io.tickloop.core.io;

import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Watch;
import java.nio.channels.SelectableChannel;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One target: how many events claim it, which of them the loop knows of, and what the backend was last asked for. */
final class IoWatch implements Watch {
    private static final int RETIRED = Integer.MIN_VALUE;

    final IoTarget target;

    // For any thread.

    /** Level-triggered claims count up from zero, and edge-triggered ones down. */
    private final AtomicInteger claims = new AtomicInteger();

    /** Whether the backend has this watch, or is about to get it. It changes under the poller's lock. */
    volatile boolean held;

    // For the loop's thread.

    final Members members = new Members();

    /** Whether it is on the table's list of changes, and the next one there. */
    boolean changed;

    @Nullable
    IoWatch nextChanged;

    /** Whether its last change ran out of memory, and waits on that list for another try. */
    boolean changeFailed;

    /** Whether to tell the backend even if the interest is what it was. */
    boolean forceRearm;

    /** Whether it has events, none of which wants anything for now. */
    boolean paused;

    // Guarded by the poller's lock.

    /** The {@link Reasons} that the backend watches for, or zero if it has to be told again. */
    int registered;

    boolean edgeTriggered;

    private @Nullable Object attachment;

    IoWatch(IoTarget target) {
        this.target = target;
    }

    /** Returns false if the watch is retired, and throws if its claims are of the other kind. */
    boolean tryClaim(boolean edge) {
        while (true) {
            int before = claims.get();
            if (before == RETIRED) {
                return false;
            }
            if (edge ? before > 0 : before < 0) {
                throw new IllegalStateException("Cannot mix edge-triggered and level-triggered events on " + target
                        + ": call edgeTriggered() on all of its events, or on none");
            }
            if (claims.compareAndSet(before, edge ? before - 1 : before + 1)) {
                return true;
            }
        }
    }

    /** The caller's own claim keeps the sign as it is. */
    void release() {
        claims.addAndGet(claims.get() < 0 ? 1 : -1);
    }

    boolean tryRetire() {
        return claims.compareAndSet(0, RETIRED) || claims.get() == RETIRED;
    }

    /** Zero if no event claims it, and negative if its events are edge-triggered. */
    int claims() {
        int count = claims.get();
        return count == RETIRED ? 0 : count;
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
