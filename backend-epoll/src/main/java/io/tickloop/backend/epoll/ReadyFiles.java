package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.Registration;
import io.tickloop.spi.Backend;
import java.util.ArrayList;
import java.util.List;

/**
 * The watches that epoll refuses because their files are always ready, as a regular file and {@code /dev/null} are.
 * While any is due, a wake keeps the next poll from sleeping, so the polls need not know of them.
 */
final class ReadyFiles {
    private static final int READY = Registration.bits(true, true, false);

    private final Multiplexer.Wake wake;
    private final List<Registration> due = new ArrayList<>();

    ReadyFiles(Multiplexer.Wake wake) {
        this.wake = wake;
    }

    void apply(Registration registration) {
        if ((registration.events() & READY) == 0) {
            remove(registration);
        } else if (!due.contains(registration)) {
            due.add(registration);
            wake.signal();
        }
    }

    void remove(Registration registration) {
        due.remove(registration);
    }

    /** An edge-triggered watch is reported once for each {@link #apply}, since its readiness never changes. */
    void report(Backend.Sink sink) {
        int kept = 0;
        for (int i = 0; i < due.size(); i++) {
            Registration registration = due.get(i);
            registration.report(READY, sink);
            if (!registration.isEdgeTriggered()) {
                due.set(kept, registration);
                kept++;
            }
        }
        while (due.size() > kept) {
            due.removeLast();
        }
        if (kept > 0) {
            wake.signal();
        }
    }
}
