package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the results of one wait, so that each watch is reported once. A key can come up in several rounds of
 * selecting, and on kqueue once for reading and once for writing. The list runs through the registrations, so it
 * allocates nothing.
 */
final class ReadyKeys implements Consumer<SelectionKey> {
    private @Nullable Registration first;
    private @Nullable Registration last;
    private int size;
    private int findings;

    int size() {
        return size;
    }

    /** Counts the results that were news: a new key, or a new operation of a known one. */
    int findings() {
        return findings;
    }

    @Override
    public void accept(SelectionKey key) {
        if (!(key.attachment() instanceof Registration registration)) {
            return;
        }
        int news = readyOperations(key) & ~registration.readyOperations;
        if (news == 0) {
            return;
        }
        if (registration.readyOperations == 0) {
            append(registration);
        }
        registration.readyOperations |= news;
        findings++;
    }

    private static int readyOperations(SelectionKey key) {
        try {
            return key.readyOps();
        } catch (CancelledKeyException closedByAnotherThread) {
            return 0;
        }
    }

    private void append(Registration registration) {
        if (last == null) {
            first = registration;
        } else {
            last.nextReady = registration;
        }
        last = registration;
        size++;
    }

    void drainTo(Backend.Sink sink) {
        while (first != null) {
            Registration registration = first;
            int operations = registration.readyOperations;
            removeFirst(registration);
            if (registration.channel().isOpen()) {
                sink.ready(
                        registration.watch,
                        (operations & Registration.READ_OPERATIONS) != 0,
                        (operations & Registration.WRITE_OPERATIONS) != 0,
                        false);
            } else if (!registration.isKnownClosed()) {
                // Its close() is under way, or ran out of memory before it could cancel the key.
                sink.closed(registration.watch);
            }
        }
    }

    /** Ends the wait. If that has failed, the next one finds again what is dropped here. */
    void clear() {
        while (first != null) {
            removeFirst(first);
        }
        last = null;
        size = 0;
        findings = 0;
    }

    private void removeFirst(Registration registration) {
        first = registration.nextReady;
        registration.nextReady = null;
        registration.readyOperations = 0;
    }
}
