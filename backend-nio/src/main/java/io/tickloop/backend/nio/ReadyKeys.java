package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Gathers the results of one wait, so that each watch is reported once. A key can come up in several rounds of
 * selecting, and on kqueue once for reading and once for writing.
 */
final class ReadyKeys implements Consumer<SelectionKey> {
    private final List<Registration> ready = new ArrayList<>();

    int size() {
        return ready.size();
    }

    @Override
    public void accept(SelectionKey key) {
        Registration registration = (Registration) Objects.requireNonNull(key.attachment());
        int operations = readyOperations(key);
        if (registration.readyOperations == 0 && operations != 0) {
            ready.add(registration);
        }
        registration.readyOperations |= operations;
    }

    private static int readyOperations(SelectionKey key) {
        try {
            return key.readyOps();
        } catch (CancelledKeyException closedByAnotherThread) {
            return 0;
        }
    }

    void drainTo(Backend.Sink sink) {
        for (int i = 0; i < ready.size(); i++) {
            Registration registration = ready.get(i);
            int operations = registration.readyOperations;
            registration.readyOperations = 0;
            if (registration.key.isValid()) {
                sink.ready(
                        registration.watch,
                        (operations & Registration.READ_OPERATIONS) != 0,
                        (operations & Registration.WRITE_OPERATIONS) != 0,
                        false);
            }
        }
        ready.clear();
    }
}
