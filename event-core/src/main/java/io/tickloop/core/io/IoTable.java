package io.tickloop.core.io;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Reasons;
import io.tickloop.core.support.Source;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between I/O events and the backend. It merges the events of a target into one watch, and collects changes
 * until the next poll, so that a one-shot which adds itself again costs no system call. It belongs to the loop's
 * thread.
 */
public final class IoTable implements Backend.Sink, Source {
    /** The backend does not have a paused channel, so the table looks this often whether one has been closed. */
    private static final long CLOSE_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    /** The longest sleep in place of a wait that has run out of memory. No other thread can end it. */
    private static final long SLEEP_IN_PLACE_OF_WAIT = TimeUnit.MILLISECONDS.toNanos(1);

    // For any thread.
    final OpenBackend backend;
    final Claims claims = new Claims();
    final Poller poller;

    private final EventIndex index;
    private final Backoff backoff;
    private final boolean timeIsReal;

    private final Set<IoWatch> paused = new HashSet<>();
    private long nextCloseCheck;

    // The watches that have changed, linked through themselves so that noting a change needs no memory.
    private @Nullable IoWatch firstChanged;
    private @Nullable IoWatch lastChanged;
    private int changes;
    private int failedChanges;

    /** When the last poll began, or zero if it ran out of memory and so may have missed something. */
    private long polledAt;

    public IoTable(OpenBackend backend, EventIndex index, Backoff backoff, LoopClock clock) {
        this.backend = backend;
        this.poller = new Poller(backend.backend());
        this.index = index;
        this.backoff = backoff;
        this.timeIsReal = clock.isSystemClock();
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
        } catch (IllegalStateException mixed) { // A cancel raced with the add, and let the other kind in.
            event.drop(mixed);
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
            if (watch.isRaw() && !watch.hasEvents()) {
                poller.unregister(watch); // At once: its owner may close it next, which is too late to tell the kernel.
            }
        }
    }

    private void markChanged(IoWatch watch) {
        noteFailed(watch, false);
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
        changes++;
    }

    private void noteFailed(IoWatch watch, boolean failed) {
        if (failed != watch.changeFailed) {
            watch.changeFailed = failed;
            failedChanges += failed ? 1 : -1;
        }
    }

    private IoWatch takeChanged() {
        IoWatch watch = requireNonNull(firstChanged);
        firstChanged = watch.nextChanged;
        if (firstChanged == null) {
            lastChanged = null;
        }
        watch.nextChanged = null;
        watch.changed = false;
        changes--;
        return watch;
    }

    /** Whether there are changes that can be applied now. */
    public boolean hasChanges() {
        return changes > (backoff.isPausing() ? failedChanges : 0);
    }

    /** Tells the backend of the changes so far. Those that the error handler makes meanwhile wait for the next time. */
    public void applyChanges() {
        for (int left = hasChanges() ? changes : 0; left > 0; left--) {
            IoWatch watch = takeChanged();
            if ((watch.changeFailed && backoff.isPausing()) || !tryApply(watch)) {
                markChanged(watch);
                noteFailed(watch, true);
            }
        }
        poller.throwAnyFailure();
    }

    private boolean tryApply(IoWatch watch) {
        noteFailed(watch, false);
        try {
            apply(watch);
            return true;
        } catch (OutOfMemoryError error) {
            backoff.note(error);
            return false;
        }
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
            watch.trigger(index, Reasons.CLOSED);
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
            watch.trigger(index, Reasons.CLOSED);
        } catch (IOException | IllegalArgumentException | IllegalStateException refusal) {
            // The unchecked ones are how NIO refuses a channel that is foreign, or was made blocking after the add.
            poller.unregister(watch);
            for (ChannelEvent event : watch.events()) {
                event.drop(refusal);
            }
        }
    }

    /** Leaves the backend holding nothing that it need not, before the loop returns to its caller. */
    public void settle() {
        applyChanges();
        try {
            poller.flush();
        } catch (OutOfMemoryError error) {
            backoff.note(error); // The next wait does it.
        }
    }

    // ---- Polling.

    /** Whether a poll that does not wait is of any use. */
    public boolean needsPoll() {
        return poller.needsPoll() || !paused.isEmpty();
    }

    /** When the loop has to poll at the latest. Virtual time is not moved on for that. */
    public long nextLook() {
        return paused.isEmpty() || !timeIsReal ? TimerQueue.NEVER : nextCloseCheck;
    }

    /** Activates what is ready, waiting for up to the timeout. The caller read {@code now} before this call. */
    public void poll(long timeout, long now) {
        polledAt = now;
        try {
            poller.await(findsPausedChannelClosed(now) ? 0 : timeout, this);
        } catch (OutOfMemoryError error) {
            polledAt = 0;
            backoff.note(error);
            LockSupport.parkNanos(this, Math.min(timeout, SLEEP_IN_PLACE_OF_WAIT));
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

    /**
     * Makes sure that a complete poll has begun at or after an I/O event's deadline, and returns whether one has. One
     * that merely ended after it proves nothing: it may have returned early, just before a pause.
     */
    boolean pollUnlessDoneSince(@Nullable IoWatch watch, long deadline, long now) {
        if (polledAt < deadline || hasChanges()) {
            applyChanges();
            if (polledAt != 0 || !backoff.isPausing()) {
                poll(0, now);
            }
        }
        return polledAt >= deadline && (watch == null || !watch.changeFailed);
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        int reasons =
                (readable ? Reasons.READ : 0) | (writable ? Reasons.WRITE : 0) | (peerClosed ? Reasons.PEER_CLOSED : 0);
        trigger((IoWatch) watch, reasons);
    }

    @Override
    public void closed(Watch watch) {
        markChanged((IoWatch) watch);
        trigger((IoWatch) watch, Reasons.CLOSED);
    }

    /** Tells the other events of a channel that a callback has closed, without waiting for the backend to notice. */
    void tellOthersOfClose(@Nullable IoWatch watch) {
        if (watch != null) {
            closed(watch);
        }
    }

    /** Never throws at the backend. If a run queue cannot grow, the kernel is asked to report the watch again. */
    private void trigger(IoWatch watch, int reasons) {
        try {
            watch.trigger(index, reasons);
        } catch (OutOfMemoryError error) {
            watch.forceRearm = true;
            markChanged(watch);
            polledAt = 0;
            backoff.note(error);
        }
    }

    // ---- As a source.

    @Override
    public void forEach(Consumer<Event> action) {
        claims.watches().forEach(watch -> watch.events().forEach(action));
    }

    @Override
    public void close() throws IOException {
        claims.clear();
        paused.clear();
        while (changes > 0) {
            takeChanged();
        }
        poller.close();
    }
}
