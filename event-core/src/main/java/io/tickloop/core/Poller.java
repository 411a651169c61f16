package io.tickloop.core;

import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of the backend, one at a time, under a lock. The loop's thread holds the lock only inside those
 * calls, and never while a callback runs. So another thread can take a channel back from a loop that is busy, and never
 * waits for a callback to do so.
 *
 * <p>The backend's sink takes the loop's lock under this one, so no other thread may hold the two at once.
 *
 * <p>A failure of the backend itself leaves here as an {@link UncheckedIOException}, on the loop's thread.
 */
final class Poller {
    private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Backend backend;
    private final LoopLock loopLock;
    private final ReentrantLock lock = new ReentrantLock();

    /** Whether a poll that does not wait is of any use: to find readiness, or to release descriptors. */
    private volatile boolean needsPoll;

    /** A failure that was met inside a user's call, kept for the loop. */
    private volatile @Nullable IOException failure;

    // Guarded by the lock.
    private int watches;
    private boolean closed;

    Poller(Backend backend, LoopLock loopLock) {
        this.backend = backend;
        this.loopLock = loopLock;
    }

    // ---- Any thread.

    /**
     * Takes a watch away from the backend, unless an event claims it, and returns whether this call did so. If the loop
     * is asleep in the backend, the cancel has woken it: it then either does this itself or leaves the lock free.
     */
    boolean giveBack(IoWatch watch) {
        for (long pause = PAUSE; watch.held && watch.claims() == 0; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
            if (lock.tryLock()) {
                try {
                    return watch.claims() == 0 && unwatch(watch);
                } catch (OutOfMemoryError error) {
                    return true; // The cancel stands, and the loop will try again.
                } finally {
                    lock.unlock();
                }
            }
            LockSupport.parkNanos(this, pause);
        }
        return false;
    }

    // ---- The loop's thread.

    /** Has the backend watch for these {@link Reasons}, unless it does already. It throws what the backend refuses. */
    void register(IoWatch watch, int wanted) throws IOException {
        lock.lock();
        try {
            boolean wasHeld = watch.held;
            if (!wasHeld) {
                watch.held = true; // Before the look at the claims, since giveBack() does the two the other way round.
            }
            int claims = watch.claims();
            if (claims == 0) { // Other threads have cancelled its events, which are on their way to the loop.
                watch.held = wasHeld;
                return;
            }
            if (!wasHeld) {
                watches++;
                needsPoll = true;
            }
            if (wanted != watch.registered || (claims < 0) != watch.edgeTriggered || watch.forceRearm) {
                watch.forceRearm = true; // Until the call has returned.
                watch.registered = (byte) wanted;
                watch.edgeTriggered = claims < 0;
                backend.watch(watch);
                watch.forceRearm = false;
            }
        } finally {
            lock.unlock();
        }
    }

    void unregister(IoWatch watch) {
        if (watch.held) {
            lock.lock();
            try {
                unwatch(watch);
            } finally {
                lock.unlock();
            }
        }
    }

    private boolean unwatch(IoWatch watch) {
        if (!watch.held || closed) {
            return false;
        }
        watch.registered = 0;
        try {
            backend.unwatch(watch);
            if (watch.holdsPort()) {
                backend.flush();
            }
        } catch (IOException e) {
            failure = e;
        }
        watches--;
        watch.held = false;
        return true;
    }

    boolean needsPoll() {
        return needsPoll;
    }

    /** Waits without the loop's lock. */
    void await(long timeout, Backend.Sink sink) {
        lock.lock();
        try {
            loopLock.unlock();
            backend.await(timeout, sink);
            if (watches == 0 && needsPoll) {
                needsPoll = false;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lock.unlock();
            loopLock.lockOnLoop();
        }
    }

    void flush() {
        lock.lock();
        try {
            backend.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lock.unlock();
        }
    }

    void throwAnyFailure() {
        if (failure != null) {
            throw new UncheckedIOException(failure);
        }
    }

    void close() throws IOException {
        lock.lock();
        try {
            closed = true;
            backend.close();
        } finally {
            lock.unlock();
        }
    }
}
