package io.tickloop.core;

import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of the backend, one at a time. It needs the loop's lock, and lets go of that for the wait. So a guest
 * may unregister a watch, except while the loop {@linkplain #isWaiting waits}.
 *
 * <p>A failure of the backend itself leaves here as an {@link UncheckedIOException}, on the loop's thread.
 */
final class Poller {
    private final Backend backend;
    private final LoopLock lock;

    /** Whether a poll that does not wait is of any use: to find readiness, or to release descriptors. */
    private boolean needsPoll;

    /** A failure that was met inside a user's call, kept for the loop. */
    private @Nullable IOException failure;

    private int watches;
    private boolean waiting;

    Poller(Backend backend, LoopLock lock) {
        this.backend = backend;
        this.lock = lock;
    }

    /** Has the backend watch for these {@link Reasons}, unless it does already. It throws what the backend refuses. */
    void register(IoWatch watch, int wanted) throws IOException {
        if (!watch.held) {
            watch.held = true;
            watches++;
            needsPoll = true;
        }
        if (wanted != watch.registered || watch.wantsEdges != watch.edgeTriggered || watch.forceRearm) {
            watch.forceRearm = true; // Until the call has returned.
            watch.registered = (byte) wanted;
            watch.edgeTriggered = watch.wantsEdges;
            backend.watch(watch);
            watch.forceRearm = false;
        }
    }

    void unregister(IoWatch watch) {
        if (!watch.held) {
            return;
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
    }

    boolean needsPoll() {
        return needsPoll;
    }

    boolean isWaiting() {
        return waiting;
    }

    void await(long timeout, Backend.Sink sink) {
        waiting = true;
        lock.unlock();
        try {
            backend.await(timeout, sink);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lock.lockOnLoop();
            waiting = false;
        }
        needsPoll = watches > 0;
    }

    void flush() {
        try {
            backend.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void throwAnyFailure() {
        if (failure != null) {
            throw new UncheckedIOException(failure);
        }
    }
}
