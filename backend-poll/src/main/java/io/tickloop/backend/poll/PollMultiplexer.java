package io.tickloop.backend.poll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.NativeMemory;
import io.tickloop.backend.posix.PollCalls;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.WakeDescriptor;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a dense array of {@code pollfd} for {@code ppoll}. A change is O(1) and a wait O(n).
 *
 * <p>Slot 0 is the wake-up descriptor's. A registration's tag is its slot, or zero if it has none, and it is element
 * {@code slot - 1} of the list.
 */
final class PollMultiplexer implements Multiplexer {
    private static final long ENTRY_BYTES = 8;
    private static final long EVENTS_OFFSET = 4;
    private static final long RETURNED_EVENTS_OFFSET = 6;

    private final PollCalls calls;
    private final WakeDescriptor wake;
    private final NativeMemory entries;
    private final List<Registration> registrations = new ArrayList<>();

    PollMultiplexer(Resources resources, WakeDescriptor wake) {
        this.calls = new PollCalls(resources);
        this.wake = wake;
        this.entries = resources.allocate(ENTRY_BYTES);
        write(0, wake.descriptor(), Registration.READABLE);
    }

    @Override
    public void apply(Registration registration) throws IOException {
        if (registration.isRaw()) {
            calls.requirePollable(registration);
        }
        if (registration.tag() == 0) {
            int slot = registrations.size() + 1;
            entries.reserve((slot + 1) * ENTRY_BYTES);
            registrations.add(registration);
            registration.tag(slot);
        }
        write(registration.tag(), registration.descriptor(), registration.events());
    }

    @Override
    public void remove(Registration registration) {
        int slot = registration.tag();
        if (slot == 0) {
            return;
        }
        Registration last = registrations.removeLast();
        if (last != registration) {
            registrations.set(slot - 1, last);
            last.tag(slot);
            write(slot, last.descriptor(), last.events());
        }
        registration.tag(0);
    }

    private void write(int slot, int descriptor, int events) {
        entries.segment().set(JAVA_INT, slot * ENTRY_BYTES, descriptor);
        entries.segment().set(JAVA_SHORT, slot * ENTRY_BYTES + EVENTS_OFFSET, (short) events);
    }

    @Override
    public List<Registration> registrations() {
        return List.copyOf(registrations);
    }

    @Override
    public int poll(long timeoutNanos) throws IOException {
        return calls.poll(entries.segment().address(), registrations.size() + 1, timeoutNanos);
    }

    @Override
    public void report(int count, Backend.Sink sink) {
        int remaining = count;
        if (happened(0) != 0) {
            wake.drain();
            remaining--;
        }
        for (int slot = 1; remaining > 0; slot++) {
            int happened = happened(slot);
            if (happened != 0) {
                registrations.get(slot - 1).report(happened, sink);
                remaining--;
            }
        }
    }

    private int happened(int slot) {
        return entries.segment().get(JAVA_SHORT, slot * ENTRY_BYTES + RETURNED_EVENTS_OFFSET);
    }
}
