package io.tickloop.backend.poll;

import static io.tickloop.backend.posix.PollCalls.ENTRY_BYTES;
import static io.tickloop.backend.posix.PollCalls.EVENTS_OFFSET;
import static io.tickloop.backend.posix.PollCalls.RETURNED_EVENTS_OFFSET;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.NativeMemory;
import io.tickloop.backend.posix.PollCalls;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.TimerDescriptor;
import io.tickloop.backend.posix.TimerSlack;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a dense array of {@code pollfd} for {@code ppoll}. A change is O(1) and a wait O(n).
 *
 * <p>The first slot is the timer's. That stays readable once it has expired, so only {@link #pollUntilTimer} includes
 * it. The second is the wake-up descriptor's. A registration's tag is its slot, or zero if it has none, and the list
 * has them in the same order.
 */
final class PollMultiplexer implements Multiplexer {
    private static final int TIMER_SLOT = 0;
    private static final int WAKE_SLOT = 1;
    private static final int OWN_SLOTS = 2;

    /** How long the entries that do not fit one call may go unseen. */
    private static final long NAP_NANOS = 5_000_000;

    private final PollCalls calls;
    private final Wake wake;
    private final NativeMemory entries;
    private final List<Registration> registrations = new ArrayList<>();

    PollMultiplexer(Resources resources, Wake wake, TimerDescriptor timer) {
        this.calls = new PollCalls(resources);
        this.wake = wake;
        this.entries = resources.allocate(OWN_SLOTS * ENTRY_BYTES);
        write(TIMER_SLOT, timer.descriptor(), Registration.READABLE);
        write(WAKE_SLOT, wake.descriptor(), Registration.READABLE);
    }

    @Override
    public void apply(Registration registration) throws IOException {
        if (registration.isRaw()) {
            calls.requireOpen(registration);
        }
        if (registration.tag() == 0) {
            int slot = slots();
            entries.reserve((slot + 1) * ENTRY_BYTES);
            registrations.add(registration);
            registration.tag(slot);
        }
        write(registration.tag(), registration.descriptor(), registration.events());
    }

    private int slots() {
        return OWN_SLOTS + registrations.size();
    }

    @Override
    public void remove(Registration registration) {
        int slot = registration.tag();
        if (slot == 0) {
            return;
        }
        Registration last = registrations.removeLast();
        if (last != registration) {
            registrations.set(slot - OWN_SLOTS, last);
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
    public int pollNow() throws IOException {
        return pollFrom(WAKE_SLOT, 0);
    }

    @Override
    public int pollFor(long timeoutNanos, int slackNanos) throws IOException {
        long usual = TimerSlack.lowerTo(slackNanos);
        try {
            return pollFrom(WAKE_SLOT, timeoutNanos);
        } finally {
            TimerSlack.restore(usual);
        }
    }

    @Override
    public int pollUntilTimer() throws IOException {
        int count = pollFrom(TIMER_SLOT, Backend.FOREVER);
        return count > 0 && happened(TIMER_SLOT) != 0 ? count - 1 : count;
    }

    private int pollFrom(int firstSlot, long timeoutNanos) throws IOException {
        int length = slots() - firstSlot;
        int count = poll(firstSlot, length, timeoutNanos);
        while (count == PollCalls.TOO_MANY) {
            if (length <= OWN_SLOTS) {
                throw new IOException("ppoll failed: the limit on descriptors (ulimit -n) is below " + length);
            }
            length = (length + 1) / 2;
            count = pollInParts(firstSlot, length, timeoutNanos);
        }
        return count;
    }

    /**
     * The kernel takes no more entries than the limit on descriptors, which may have been lowered since they were
     * opened. So this looks at a part at a time, and if nothing is ready it naps on the first part.
     */
    private int pollInParts(int firstSlot, int partLength, long timeoutNanos) throws IOException {
        int total = 0;
        for (int slot = firstSlot; slot < slots(); slot += partLength) {
            int count = poll(slot, Math.min(partLength, slots() - slot), 0);
            if (count == PollCalls.TOO_MANY) {
                return count;
            }
            total += count;
        }
        return total > 0 || timeoutNanos == 0 ? total : poll(firstSlot, partLength, Math.min(timeoutNanos, NAP_NANOS));
    }

    private int poll(int firstSlot, int length, long timeoutNanos) throws IOException {
        return calls.poll(entries.segment().address() + firstSlot * ENTRY_BYTES, length, timeoutNanos);
    }

    @Override
    public void report(int count, Backend.Sink sink) {
        int remaining = count;
        if (remaining > 0 && happened(WAKE_SLOT) != 0) {
            wake.drain();
            remaining--;
        }
        for (int slot = OWN_SLOTS; remaining > 0; slot++) {
            int happened = happened(slot);
            if (happened != 0) {
                registrations.get(slot - OWN_SLOTS).report(happened, sink);
                remaining--;
            }
        }
    }

    private int happened(int slot) {
        return entries.segment().get(JAVA_SHORT, slot * ENTRY_BYTES + RETURNED_EVENTS_OFFSET);
    }
}
