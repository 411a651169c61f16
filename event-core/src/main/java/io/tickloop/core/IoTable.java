package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between I/O events and the backend. It merges the events of a target into one watch, and collects changes
 * until the next poll, so that a one-shot which adds itself again costs no system call. It needs the loop's lock, which
 * the methods of the sink take themselves. Only the loop's thread calls the backend from here.
 */
final class IoTable implements Backend.Sink {
    /** The backend does not have a paused channel, so the table looks this often whether one has been closed. */
    private static final long CLOSE_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    // For any thread.
    final OpenBackend backend;
    final Claims claims = new Claims();
    final Poller poller;

    private final Engine engine;
    private final LoopLock lock;
    private final boolean timeIsReal;

    private final Set<IoWatch> paused = new HashSet<>();
    private long nextCloseCheck;

    /** The events that cannot be watched, until their owners have been told without the lock. */
    private final Fifo refusals = new Fifo();

    // The watches that have changed, linked through themselves so that noting a change needs no memory.
    private @Nullable IoWatch firstChanged;
    private @Nullable IoWatch lastChanged;

    /** What the sink has run into during the present poll. */
    private @Nullable OutOfMemoryError sinkFailure;

    private record Refusal(ChannelEvent event, Exception why) {}

    IoTable(Engine engine, OpenBackend backend, Poller poller) {
        this.engine = engine;
        this.backend = backend;
        this.poller = poller;
        this.lock = engine.lock;
        this.timeIsReal = engine.clock.isSystemClock();
    }

    // ---- Changes.

    /** Makes the event a member of its target's watch if it is added, and of none otherwise. */
    void sync(ChannelEvent event, boolean forceRearm) {
        int wantedBefore = event.listedFor;
        IoWatch before = event.listedIn;
        if (before != null) {
            before.remove(event);
            event.listedIn = null;
            markChanged(before);
        }
        IoWatch watch;
        try {
            watch = event.watchIfAdded();
        } catch (IllegalStateException mixed) {
            refusals.add(new Refusal(event, mixed)); // A cancel raced with the add, and let the other kind in.
            return;
        }
        if (watch == null) {
            detach(event);
            return;
        }
        int wanted = event.isWatching() ? event.wanted() : 0;
        watch.add(event, wanted);
        event.listedIn = watch;
        watch.forceRearm |= (forceRearm || wanted != wantedBefore) && (watch.claims() < 0 || watch.isRaw());
        markChanged(watch);
    }

    private void detach(ChannelEvent event) {
        IoWatch watch = event.unclaim();
        if (watch != null) {
            markChanged(watch);
            if (watch.isRaw() && !watch.hasEvents() && engine.lifecycle.isLoopThread()) {
                poller.unregister(watch); // At once: its owner may close it next, which is too late to tell the kernel.
            }
        }
    }

    private void markChanged(IoWatch watch) {
        if (watch.changed) {
            return;
        }
        watch.changed = true;
        if (lastChanged == null) {
            firstChanged = watch;
        } else {
            lastChanged.nextChanged = watch;
        }
        lastChanged = watch;
    }

    private void removeFirstChanged(IoWatch first) {
        firstChanged = first.nextChanged;
        if (firstChanged == null) {
            lastChanged = null;
        }
        first.nextChanged = null;
        first.changed = false;
    }

    boolean hasChanges() {
        return firstChanged != null || refusals.peek() != null;
    }

    /** Tells the backend of the changes so far. Those that the error handler makes meanwhile wait for the next time. */
    void applyChanges() {
        for (IoWatch watch = firstChanged; watch != null; watch = firstChanged) {
            apply(watch);
            removeFirstChanged(watch);
        }
        // The waiter of a hosted loop leaves them to the host.
        for (long left = refusals.count();
                left > 0 && Thread.currentThread().equals(engine.lifecycle.callbackThread());
                left--) {
            var refusal = (Refusal) requireNonNull(refusals.peek());
            lock.unlock();
            try {
                refusal.event().drop(refusal.why());
            } finally {
                lock.lockOnLoop();
            }
            refusals.removeFirst();
        }
        poller.throwAnyFailure();
    }

    private void apply(IoWatch watch) {
        boolean closed = watch.isClosed();
        int wanted = closed ? 0 : watch.wanted();
        if (wanted != 0) {
            notePaused(watch, false);
            register(watch, wanted);
            return;
        }
        poller.unregister(watch);
        notePaused(watch, !closed && watch.hasEvents());
        if (!watch.hasEvents()) {
            claims.retire(watch);
        } else if (closed) {
            watch.trigger(engine.levels, Reasons.CLOSED);
        }
    }

    private void notePaused(IoWatch watch, boolean isPaused) {
        if (isPaused != watch.paused) {
            if (isPaused) {
                paused.add(watch);
            } else {
                paused.remove(watch);
            }
            watch.paused = isPaused;
        }
    }

    private void register(IoWatch watch, int wanted) {
        try {
            poller.register(watch, wanted);
        } catch (ClosedChannelException closed) {
            poller.unregister(watch);
            watch.trigger(engine.levels, Reasons.CLOSED);
        } catch (IOException | IllegalArgumentException | IllegalStateException refusal) {
            // The unchecked ones are how NIO refuses a channel that is foreign, or was made blocking after the add.
            poller.unregister(watch);
            for (ChannelEvent event : watch.events()) {
                refusals.add(new Refusal(event, refusal));
            }
        }
    }

    // ---- Polling.

    /** Whether a poll that does not wait is of any use. */
    boolean needsPoll() {
        return poller.needsPoll() || !paused.isEmpty();
    }

    /** When the loop has to poll at the latest. Virtual time is not moved on for that. */
    long nextLook() {
        return paused.isEmpty() || !timeIsReal ? TimerQueue.NEVER : nextCloseCheck;
    }

    /**
     * Lets what is ready wait to run. If it runs out of memory, it may have missed something, and the next will not.
     */
    void poll(long timeout, long now) {
        sinkFailure = null;
        poller.await(findsPausedChannelClosed(now) ? 0 : timeout, this);
        if (sinkFailure != null) {
            throw sinkFailure;
        }
    }

    private boolean findsPausedChannelClosed(long now) {
        if (paused.isEmpty() || (timeIsReal && now < nextCloseCheck)) {
            return false;
        }
        nextCloseCheck = now + CLOSE_CHECK_INTERVAL;
        boolean found = false;
        for (IoWatch watch : paused) {
            if (watch.isClosed()) {
                closed(watch);
                found = true;
            }
        }
        return found;
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        int reasons =
                (readable ? Reasons.READ : 0) | (writable ? Reasons.WRITE : 0) | (peerClosed ? Reasons.PEER_CLOSED : 0);
        trigger((IoWatch) watch, reasons);
    }

    /** Also for a channel that a callback has closed, so that its other events need not wait for the backend. */
    @Override
    public void closed(Watch watch) {
        trigger((IoWatch) watch, Reasons.CLOSED);
    }

    /** Never throws at the backend. If there is no memory to note the report, the kernel is asked to repeat it. */
    private void trigger(IoWatch watch, int reasons) {
        lock.lockOnLoop();
        try {
            if (reasons == Reasons.CLOSED) {
                markChanged(watch);
            }
            watch.trigger(engine.levels, reasons);
        } catch (OutOfMemoryError full) {
            watch.forceRearm = true;
            markChanged(watch);
            sinkFailure = full;
        } finally {
            lock.unlock();
        }
    }

    // ---- All events.

    void forEach(Consumer<Object> action) {
        claims.watches().forEach(watch -> watch.events().forEach(action));
    }

    void close() {
        claims.clear();
        paused.clear();
        refusals.clear();
        while (firstChanged != null) {
            removeFirstChanged(firstChanged);
        }
    }
}
