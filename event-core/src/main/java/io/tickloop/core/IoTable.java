package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Reasons;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between I/O events and the backend. It merges the events of a target into one watch, and collects changes
 * until the next poll, so that a one-shot which adds itself again costs no system call. It needs the loop's lock, which
 * the calls of users and the methods of the sink take themselves.
 */
final class IoTable implements Backend.Sink {
    /** The backend does not have a paused channel, so the table looks this often whether one has been closed. */
    private static final long CLOSE_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    // For any thread.
    final OpenBackend backend;

    /** Until then no add can mix the two ways of triggering, and so none needs the lock to find out. */
    volatile boolean hasEdgeEvents;

    private final Engine engine;
    private final Poller poller;
    private final LoopLock lock;
    private final boolean timeIsReal;

    private final Map<Object, IoWatch> watches = new HashMap<>();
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

    // ---- The calls of users, on any thread.

    /** Throws if an add would mix edge and level triggering. Of two that race, the loop may have to refuse one. */
    void checkTriggering(ChannelEvent event) {
        if (!hasEdgeEvents) {
            return;
        }
        lock.lock();
        try {
            engine.levels.takeInWatchers();
            IoWatch watch = find(event);
            if (watch != null) {
                watch.checkTriggering(event);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Takes the event's target away from the backend now, unless any event of that target is added. */
    void giveBack(ChannelEvent event) {
        while (!tryGiveBack(event)) {
            engine.alarm.wake();
            Pauses.briefly();
        }
    }

    private boolean tryGiveBack(ChannelEvent event) {
        lock.lock();
        try {
            IoWatch watch = find(event);
            // Other threads' cancels may still be in their lane.
            while (watch != null && watch.first != null && !watch.first.isAdded()) {
                unlist(watch.first);
            }
            if (watch == null || watch.hasEvents() || !watch.held) {
                return true;
            }
            if (!poller.isWaiting()) {
                poller.unregister(watch);
            }
            return !watch.held;
        } catch (OutOfMemoryError full) {
            return true; // The cancel stands, and the loop will try again.
        } finally {
            lock.unlock();
        }
    }

    // ---- Changes.

    /** Makes the event a member of its target's watch if it is added, and of none otherwise. */
    void sync(ChannelEvent event, boolean forceRearm) {
        int wantedBefore = event.listedFor;
        unlist(event);
        if (!event.isAdded()) {
            IoWatch watch = event.watch;
            if (watch != null && watch.isRaw() && !watch.hasEvents() && engine.lifecycle.isLoopThread()) {
                poller.unregister(watch); // At once: its owner may close it next, which is too late to tell the kernel.
            }
            return;
        }
        IoWatch watch = open(event);
        try {
            watch.checkTriggering(event);
        } catch (IllegalStateException mixed) {
            refusals.add(new Refusal(event, mixed));
            return;
        }
        int wanted = event.isWatching() ? event.wanted() : 0;
        watch.add(event, wanted);
        watch.wantsEdges = event.edgeTriggered;
        watch.forceRearm |= (forceRearm || wanted != wantedBefore) && (watch.wantsEdges || watch.isRaw());
    }

    private @Nullable IoWatch find(ChannelEvent event) {
        return event.watch != null && !event.watch.retired ? event.watch : watches.get(event.target);
    }

    /** Finds or makes the watch that the event is about to join. */
    private IoWatch open(ChannelEvent event) {
        IoWatch known = find(event);
        IoWatch watch = known != null ? known : new IoWatch(event.target);
        markChanged(watch);
        if (known == null) {
            watches.put(event.target, watch);
        }
        return watch;
    }

    private void unlist(ChannelEvent event) {
        if (event.isListed()) {
            requireNonNull(event.watch).remove(event);
            markChanged(event.watch);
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
            watch.retired = true;
            watches.remove(watch.target, watch);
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
        watches.values().forEach(watch -> watch.events().forEach(action));
    }

    void close() {
        for (IoWatch watch : watches.values()) {
            watch.retired = true; // So that no later cancel calls the backend.
        }
        watches.clear();
        paused.clear();
        refusals.clear();
        while (firstChanged != null) {
            removeFirstChanged(firstChanged);
        }
    }
}
