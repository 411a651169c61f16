package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;

/**
 * Maps watches onto a selector's keys. Every change is O(1), and none selects.
 *
 * <p>Ending a watch cancels its key at once, so that the channel may block again. But a channel whose key is cancelled
 * cannot register until the next select. So a new watch on it stays <em>keyless</em> until {@link #prepareWait}, where
 * one select serves all such watches. Replacing a damaged selector makes every watch keyless.
 */
final class Registrations {
    private static final String BLOCKING = "Cannot watch a blocking channel: call configureBlocking(false)";

    private final GuardedSelector selector;

    /** The first {@link #keyed} have a key, and the rest are keyless. */
    private final ArrayList<Registration> started = new ArrayList<>();

    private int keyed;

    Registrations(GuardedSelector selector) {
        this.selector = selector;
    }

    int size() {
        return started.size();
    }

    void watch(Watch watch) throws IOException {
        if (watch.attachment() instanceof Registration known) {
            apply(known);
            return;
        }
        selector.ensureOpen();
        var registration = new Registration(watch, started.size());
        started.add(registration);
        try {
            apply(registration);
        } catch (IOException | RuntimeException | Error failure) {
            remove(registration);
            throw failure;
        }
        watch.attach(registration);
    }

    private void apply(Registration registration) throws IOException {
        SelectableChannel channel = registration.channel();
        if (selector.isDamaged() || (registration.key == null && selector.hasKeyFor(channel))) {
            requireWatchable(channel);
            return;
        }
        try {
            register(registration);
        } catch (IllegalSelectorException foreign) {
            throw new IOException(
                    "Cannot watch a " + channel.getClass().getName() + ": use a channel that the JDK opened", foreign);
        } catch (IllegalBlockingModeException blocking) {
            throw new IOException(BLOCKING, blocking);
        }
    }

    private static void requireWatchable(SelectableChannel channel) throws IOException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        if (channel.isBlocking()) {
            throw new IOException(BLOCKING);
        }
    }

    private void register(Registration registration) throws ClosedChannelException {
        SelectionKey key = selector.register(registration);
        if (registration.key == null) {
            registration.key = key;
            swap(registration, keyed);
            keyed++;
        }
    }

    void unwatch(Watch watch) {
        if (!(watch.attachment() instanceof Registration registration)) {
            return;
        }
        SelectionKey key = registration.key;
        if (key != null) {
            selector.cancel(key);
            key.attach(null);
        }
        remove(registration);
        watch.attach(null);
    }

    private void remove(Registration registration) {
        if (registration.key != null) {
            keyed--;
            swap(registration, keyed);
        }
        swap(registration, started.size() - 1);
        started.remove(registration.index);
    }

    private void swap(Registration registration, int index) {
        Registration other = started.set(index, registration);
        started.set(registration.index, other);
        other.index = registration.index;
        registration.index = index;
    }

    /** Lets go of the channels of ended watches. */
    void flush() throws IOException {
        if (selector.hasCancelledKeys() && !selector.isDamaged()) {
            selector.dropCancelledKeys();
            checkForLostCancels();
        }
        if (selector.isDamaged()) {
            selector.replace();
            for (int i = 0; i < keyed; i++) {
                started.get(i).key = null;
            }
            keyed = 0;
        }
    }

    /** Gives a key to each watch that can have one. */
    void prepareWait() throws IOException {
        if (keyed == started.size() && !selector.isDamaged()) {
            return;
        }
        flush();
        for (int i = keyed; i < started.size(); i++) {
            try {
                register(started.get(i));
            } catch (ClosedChannelException | IllegalBlockingModeException | IllegalSelectorException refused) {
                // It stays keyless: a closed channel is reported as such, and any other is tried again.
            } catch (CancelledKeyException neverDropped) {
                selector.markDamaged();
            }
        }
    }

    /** After a select. Another thread's {@code close()} that runs out of memory can damage the selector unseen. */
    void checkForLostCancels() {
        if (selector.countKeys() > keyed) {
            selector.markDamaged();
        }
    }

    /** After a select that failed, and so may have lost the key of a channel that was closed. */
    void checkForLostCloses() {
        for (int i = 0; i < keyed; i++) {
            if (!started.get(i).channel().isOpen()) {
                selector.markDamaged();
                return;
            }
        }
    }

    /** Counts the watched channels that are known to be closed. A select drops their keys, so those need no scan. */
    int countClosed() {
        int closed = keyed - selector.countKeys();
        for (int i = keyed; i < started.size(); i++) {
            if (!started.get(i).channel().isOpen()) {
                closed++;
            }
        }
        return closed;
    }

    void reportClosed(Backend.Sink sink) {
        int remaining = countClosed();
        for (int i = 0; remaining > 0 && i < started.size(); i++) {
            Registration registration = started.get(i);
            if (registration.isKnownClosed()) {
                sink.closed(registration.watch);
                remaining--;
            }
        }
    }

    /** Forgets every watch, for the close. */
    void clear() {
        for (int i = 0; i < started.size(); i++) {
            started.get(i).watch.attach(null);
        }
        started.clear();
        keyed = 0;
    }
}
