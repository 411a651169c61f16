package io.tickloop.core.io;

import io.tickloop.Feature;
import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.Reasons;
import io.tickloop.core.engine.Source;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between I/O events and the backend. It merges the events of a target into one watch, and collects changes
 * until the next poll, so that a one-shot which adds itself again costs no system call. It belongs to the loop's
 * thread.
 *
 * <p>A failure of the backend itself leaves here as an {@link UncheckedIOException}.
 */
public final class IoTable implements Backend.Sink, Source {
    final OpenBackend open;
    final TriggerModes triggerModes;

    private final Engine engine;
    private final Backend backend;
    private final Map<IoTarget, IoWatch> watches = new HashMap<>();
    private final ArrayDeque<IoWatch> changes = new ArrayDeque<>();

    /** When the last poll began. */
    private long polledAt;

    /** Whether the backend may hold descriptors that its next wait or flush releases. */
    private boolean releasing;

    /** A failure met inside a user's call, kept for the loop. */
    private @Nullable IOException failure;

    public IoTable(Engine engine, OpenBackend open) {
        this.engine = engine;
        this.open = open;
        this.backend = open.backend();
        this.triggerModes = new TriggerModes(open.features().contains(Feature.EDGE_TRIGGERING));
    }

    // ---- Changes.

    void syncRegistration(ChannelEvent event, boolean forceRearm) {
        IoWatch watch = event.watch;
        if (!event.isWatching()) {
            triggerModes.leaveSoon(event);
            if (watch != null) {
                detach(event, watch);
            }
            return;
        }
        boolean attaching = watch == null;
        if (watch == null) {
            watch = watches.computeIfAbsent(event.target, IoWatch::new);
            watch.add(event);
        }
        watch.forceRearm |= (attaching || forceRearm) && (event.isEdgeTriggered() || event.target.isRaw());
        markChanged(watch);
    }

    private void detach(ChannelEvent event, IoWatch watch) {
        watch.remove(event);
        markChanged(watch);
        if (watch.target.isRaw() && watch.events.isEmpty()) {
            unregister(watch); // At once: its owner may close it next, and then it is too late to tell the kernel.
        }
    }

    private void markChanged(IoWatch watch) {
        if (!watch.changed) {
            watch.changed = true;
            changes.add(watch);
        }
    }

    public boolean hasChanges() {
        return !changes.isEmpty();
    }

    /** Tells the backend of the changes so far. Those that the error handler makes meanwhile wait for the next time. */
    public void applyChanges() {
        for (int left = changes.size(); left > 0; left--) {
            IoWatch watch = changes.remove();
            watch.changed = false;
            apply(watch);
        }
        triggerModes.leaveNow();
        if (failure != null) {
            throw new UncheckedIOException(failure);
        }
    }

    private void apply(IoWatch watch) {
        if (watch.events.isEmpty()) {
            unregister(watch);
            watches.remove(watch.target);
        } else if (watch.target.isClosed()) {
            unregister(watch);
            trigger(watch, Reasons.CLOSED);
        } else {
            register(watch);
        }
    }

    private void register(IoWatch watch) {
        int wanted = 0;
        boolean edgeTriggered = false;
        for (int i = 0; i < watch.events.size(); i++) {
            ChannelEvent event = watch.events.get(i);
            if (!event.isAdded()) {
                continue; // Cancelled by another thread, and on its way here.
            }
            if (wanted != 0 && event.isEdgeTriggered() != edgeTriggered) {
                markChanged(watch);
                drop(event, TriggerModes.mixed(event));
                return;
            }
            wanted |= event.wanted();
            edgeTriggered = event.isEdgeTriggered();
        }
        if (wanted != 0 && (wanted != watch.registered || edgeTriggered != watch.edgeTriggered || watch.forceRearm)) {
            watch.registered = wanted;
            watch.edgeTriggered = edgeTriggered;
            watch.forceRearm = false;
            tellBackend(watch);
        }
    }

    private void tellBackend(IoWatch watch) {
        try {
            backend.watch(watch);
        } catch (ClosedChannelException closed) {
            unregister(watch);
            trigger(watch, Reasons.CLOSED);
        } catch (IOException | IllegalArgumentException | IllegalStateException refusal) {
            // The unchecked ones are how NIO refuses a channel that is foreign, or was made blocking after the add.
            unregister(watch);
            for (ChannelEvent event : List.copyOf(watch.events)) {
                drop(event, refusal);
            }
        }
    }

    private void drop(ChannelEvent event, Exception why) {
        if (event.cancel()) {
            engine.errors.report(event, why);
        }
    }

    private void unregister(IoWatch watch) {
        if (watch.registered == 0) {
            return;
        }
        try {
            backend.unwatch(watch);
        } catch (IOException e) {
            failure = e;
        }
        watch.registered = 0;
        releasing = true;
    }

    /** Leaves the backend holding nothing that it need not, before the loop returns to its caller. */
    public void settle() {
        applyChanges();
        try {
            backend.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    // ---- Polling.

    /** Activates what is ready, waiting for up to the timeout. The caller read {@code now} before this call. */
    public void poll(long timeout, long now) {
        polledAt = now;
        releasing = false;
        try {
            backend.await(timeout, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a poll that does not wait is of any use: to find readiness, or to release descriptors. */
    public boolean needsPoll() {
        return !watches.isEmpty() || releasing;
    }

    /**
     * Makes sure that a poll has begun at or after an I/O event's deadline. One that merely ended after it proves
     * nothing: it may have returned early, just before a pause.
     */
    void pollUnlessDoneSince(ChannelEvent event, long deadline, long now) {
        if (event.watch == null) {
            event.syncRegistration(); // Another thread's add may be showing in the word, but not yet have reached
            // the loop.
        }
        if (polledAt < deadline || hasChanges()) {
            applyChanges();
            poll(0, now);
        }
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
    void closed(IoTarget target) {
        IoWatch watch = watches.get(target);
        if (watch != null) {
            closed(watch);
        }
    }

    private void trigger(IoWatch watch, int reasons) {
        if (watch.onlyEvent != null) {
            trigger(watch.onlyEvent, reasons);
            return;
        }
        for (int i = 0; i < watch.events.size(); i++) {
            trigger(watch.events.get(i), reasons);
        }
    }

    private void trigger(ChannelEvent event, int reasons) {
        int relevant = reasons & (event.wanted() | Reasons.CLOSED);
        if (relevant != 0) {
            engine.loopSide().index().trigger(event, relevant);
        }
    }

    @Override
    public void forEach(Consumer<CoreEvent> action) {
        watches.values().forEach(watch -> watch.events.forEach(action));
    }

    @Override
    public void close() throws IOException {
        watches.clear();
        changes.clear();
        triggerModes.clear();
        backend.close();
    }
}
