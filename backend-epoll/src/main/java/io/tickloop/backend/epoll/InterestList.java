package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Errno;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An epoll instance, and the registration behind each of its entries.
 *
 * <p>The kernel keys an entry by number and open file, and drops it when the file's last descriptor is closed. So if a
 * raw descriptor is closed before its removal arrives here, and a duplicate or a child process keeps the file open, the
 * entry becomes a <em>stray</em>: it goes on reporting, and no call can delete it. Each entry's data holds a serial
 * number beside the descriptor, which tells a stray from the number's next owner. Only {@link #rebuild} ends it.
 */
final class InterestList {
    /** The data of the backend's own descriptors. */
    private static final long OWN = -1;

    private static final int EPOLL_CTL_ADD = 1;
    private static final int EPOLL_CTL_DEL = 2;
    private static final int EPOLL_CTL_MOD = 3;
    private static final int EPOLLET = 1 << 31;

    private final EpollCalls calls;
    private final MemorySegment event;
    private final List<Integer> ownDescriptors = new ArrayList<>();
    private @Nullable Registration[] byDescriptor = new Registration[0];
    private int registered;
    private int lastSerial;
    private boolean mayHaveStrays;
    private int epoll;

    InterestList(Resources resources, EpollCalls calls) throws IOException {
        this.calls = calls;
        event = resources.allocate(EventLayout.NATIVE.bytes()).segment();
        epoll = calls.create();
        resources.onRelease(() -> Resources.close(epoll));
    }

    int descriptor() {
        return epoll;
    }

    /** Counts the entries, strays aside. */
    int size() {
        return registered + ownDescriptors.size();
    }

    List<Registration> registrations() {
        return Arrays.stream(byDescriptor).filter(Objects::nonNull).toList();
    }

    /** Adds a descriptor that only ends waits. It is edge-triggered, so that it never needs reading. */
    void addOwn(int descriptor) throws IOException {
        int result = control(EPOLL_CTL_ADD, descriptor, Registration.READABLE | EPOLLET, OWN);
        if (result < 0) {
            throw new IOException(Errno.describe("epoll_ctl", result));
        }
        ownDescriptors.add(descriptor);
    }

    void apply(Registration registration) throws IOException {
        if (ownerOf(registration.descriptor()) == registration) {
            int result = control(EPOLL_CTL_MOD, registration);
            // ENOENT means that the number now stands for another file.
            if (result != -Errno.ENOENT) {
                check(registration, result);
                return;
            }
        }
        add(registration);
    }

    private void add(Registration registration) throws IOException {
        int descriptor = registration.descriptor();
        Registration previous = ownerOf(descriptor);
        lastSerial++;
        registration.tag(lastSerial);
        int result = control(EPOLL_CTL_ADD, registration);
        if (result == -Errno.EEXIST && previous == null && !ownDescriptors.contains(descriptor)) {
            // A stray's file is back under its old number.
            result = control(EPOLL_CTL_MOD, registration);
        }
        check(registration, result);
        if (descriptor >= byDescriptor.length) {
            byDescriptor = Arrays.copyOf(byDescriptor, Math.max(descriptor + 1, 2 * byDescriptor.length));
        }
        byDescriptor[descriptor] = registration;
        if (previous == null) {
            registered++;
        } else {
            mayHaveStrays = true;
        }
    }

    private static void check(Registration registration, int result) throws IOException {
        if (result < 0) {
            throw registration.refused(
                    switch (-result) {
                        case Errno.EPERM -> Registration.ALWAYS_READY;
                        case Errno.EEXIST -> "it is already watched; use either a channel or its raw descriptor";
                        default -> Errno.describe("epoll_ctl", result);
                    });
        }
    }

    void remove(Registration registration) {
        if (ownerOf(registration.descriptor()) != registration) {
            return;
        }
        byDescriptor[registration.descriptor()] = null;
        registered--;
        if (control(EPOLL_CTL_DEL, registration) < 0) {
            mayHaveStrays = true;
        }
    }

    /** Returns the registration that a result belongs to, or null for a stray or the backend's own entry. */
    @Nullable
    Registration find(long data) {
        Registration owner = ownerOf((int) data);
        return owner != null && owner.tag() == (int) (data >>> Integer.SIZE) ? owner : null;
    }

    boolean mayHaveStrays() {
        return mayHaveStrays;
    }

    boolean isStray(long data) {
        return data != OWN && find(data) == null;
    }

    /** Moves to a new epoll instance, in which edge-triggered watches that are ready report once more. */
    void rebuild() throws IOException {
        // Closing first leaves a descriptor free even at the process's limit.
        Resources.close(epoll);
        epoll = -1;
        epoll = calls.create();
        mayHaveStrays = false;
        List<Integer> own = List.copyOf(ownDescriptors);
        ownDescriptors.clear();
        for (int descriptor : own) {
            addOwn(descriptor);
        }
        for (Registration registration : registrations()) {
            int result = control(EPOLL_CTL_ADD, registration);
            // Another thread may have cancelled and closed a raw descriptor, whose removal is on its way.
            if (!registration.isRaw()) {
                check(registration, result);
            }
        }
    }

    private @Nullable Registration ownerOf(int descriptor) {
        return descriptor >= 0 && descriptor < byDescriptor.length ? byDescriptor[descriptor] : null;
    }

    private int control(int operation, Registration registration) {
        int events = registration.events() | (registration.isEdgeTriggered() ? EPOLLET : 0);
        long data = ((long) registration.tag() << Integer.SIZE) | Integer.toUnsignedLong(registration.descriptor());
        return control(operation, registration.descriptor(), events, data);
    }

    private int control(int operation, int descriptor, int events, long data) {
        EventLayout.NATIVE.write(event, events, data);
        return calls.control(epoll, operation, descriptor, event.address());
    }
}
