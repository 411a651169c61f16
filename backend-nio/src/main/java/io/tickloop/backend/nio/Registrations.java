package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Maps watches onto a selector's keys. Every change is O(1), and none selects.
 *
 * <p>A channel whose key is cancelled cannot register again until the next select. So the key of an ended watch is only
 * <em>retired</em>: it stays valid, for a new watch to take over, and is cancelled just before that select.
 */
final class Registrations {
    private final Selector selector;
    private final List<Registration> started = new ArrayList<>();
    private final List<SelectionKey> retired = new ArrayList<>();

    Registrations(Selector selector) {
        this.selector = selector;
    }

    int size() {
        return started.size();
    }

    void watch(Watch watch) throws IOException {
        Registration registration = (Registration) watch.attachment();
        SelectionKey key = register(watch, registration);
        if (registration == null) {
            registration = new Registration(watch, key, started.size());
            started.add(registration);
            key.attach(registration);
            watch.attach(registration);
        }
    }

    private SelectionKey register(Watch watch, @Nullable Registration registration) throws IOException {
        SelectableChannel channel = Objects.requireNonNull(watch.channel(), "The nio backend watches only channels");
        int operations = (watch.wantsRead() ? Registration.READ_OPERATIONS : 0)
                | (watch.wantsWrite() ? Registration.WRITE_OPERATIONS : 0);
        try {
            return channel.register(selector, operations & channel.validOps(), registration);
        } catch (IllegalSelectorException foreign) {
            throw new IOException(
                    "Cannot watch a " + channel.getClass().getName() + ": use a channel that the JDK opened", foreign);
        } catch (IllegalBlockingModeException blocking) {
            throw new IOException("Cannot watch a blocking channel: call configureBlocking(false)", blocking);
        }
    }

    void unwatch(Watch watch) {
        if (!(watch.attachment() instanceof Registration registration)) {
            return;
        }
        Registration last = started.remove(started.size() - 1);
        if (last != registration) {
            last.index = registration.index;
            started.set(last.index, last);
        }
        watch.attach(null);
        registration.key.attach(null);
        retired.add(registration.key);
    }

    /** Cancels the retired keys that no watch has taken over, and returns whether a select must now follow. */
    boolean cancelRetired() {
        if (retired.isEmpty()) {
            return false;
        }
        for (int i = 0; i < retired.size(); i++) {
            SelectionKey key = retired.get(i);
            if (key.attachment() == null) {
                key.cancel();
            }
        }
        retired.clear();
        return true;
    }

    /** Counts the watched channels that the last select found closed. It dropped their keys, so this needs no scan. */
    int countClosed() {
        return started.size() - selector.keys().size();
    }

    void reportClosed(Backend.Sink sink) {
        int remaining = countClosed();
        for (int i = 0; remaining > 0 && i < started.size(); i++) {
            Registration registration = started.get(i);
            if (!registration.key.isValid()) {
                sink.closed(registration.watch);
                remaining--;
            }
        }
    }

    /** Forgets every watch, once the selector is closed. */
    void clear() {
        started.forEach(registration -> registration.watch.attach(null));
        started.clear();
        retired.clear();
    }
}
