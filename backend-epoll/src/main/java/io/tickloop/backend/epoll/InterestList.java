package io.tickloop.backend.epoll;

import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Errno;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Resources;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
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
    /** The data of the timer's entry. */
    static final long TIMER = -2;

    /** The data of the wake-up descriptor's entry. */
    private static final long WAKE = -1;

    private static final int OWN_ENTRIES = 2;
    private static final int EPOLL_CTL_ADD = 1;
    private static final int EPOLL_CTL_DEL = 2;
    private static final int EPOLL_CTL_MOD = 3;
    private static final int EPOLLET = 1 << 31;

    private final EpollCalls calls;
    private final MemorySegment event;
    private final int wake;
    private final int timer;
    private @Nullable Registration[] byDescriptor = new Registration[0];
    private int registered;
    private int lastSerial;
    private boolean mayHaveStrays;
    private boolean mustRebuild;
    private int epoll = -1;

    InterestList(Resources resources, EpollCalls calls, int wake, int timer) throws IOException {
        this.calls = calls;
        this.wake = wake;
        this.timer = timer;
        event = resources.allocate(EventLayout.NATIVE.bytes()).segment();
        resources.onRelease(this::close);
        rebuild();
    }

    /** Returns the epoll descriptor, after a rebuild if one is due. */
    int descriptor() throws IOException {
        rebuildIfDue();
        return epoll;
    }

    /** Counts the entries, strays aside. */
    int size() {
        return registered + OWN_ENTRIES;
    }

    /** Adds a descriptor that only ends waits. It is edge-triggered, so that it never needs reading. */
    private void addOwn(int descriptor, long data) throws IOException {
        EventLayout.NATIVE.write(event, Registration.READABLE | EPOLLET, data);
        int result = calls.control(epoll, EPOLL_CTL_ADD, descriptor, event.address());
        if (result < 0) {
            throw new IOException(Errno.describe("epoll_ctl", result));
        }
    }

    /** Returns false, and keeps no entry, if the file is of a kind that epoll cannot watch. */
    boolean apply(Registration registration) throws IOException {
        rebuildIfDue();
        if (ownerOf(registration.descriptor()) == registration) {
            int result = control(EPOLL_CTL_MOD, registration);
            // EPERM and ENOENT mean that the number now stands for another file.
            if (result == -Errno.EPERM) {
                remove(registration);
                return false;
            }
            if (result != -Errno.ENOENT) {
                check(registration, result);
                return true;
            }
        }
        return add(registration);
    }

    private boolean add(Registration registration) throws IOException {
        int descriptor = registration.descriptor();
        Registration previous = ownerOf(descriptor);
        lastSerial++;
        registration.tag(lastSerial);
        int result = control(EPOLL_CTL_ADD, registration);
        if (result == -Errno.EPERM) {
            return false;
        }
        if (result == -Errno.EEXIST && previous == null && descriptor != wake && descriptor != timer) {
            // A stray's file is back under its old number.
            result = control(EPOLL_CTL_MOD, registration);
        }
        check(registration, result);
        if (descriptor >= byDescriptor.length) {
            makeRoomFor(descriptor);
        }
        byDescriptor[descriptor] = registration;
        if (previous == null) {
            registered++;
        } else {
            mayHaveStrays = true;
        }
        return true;
    }

    /** Not before the kernel has taken the descriptor, since a bad one may be any number. */
    private void makeRoomFor(int descriptor) {
        try {
            byDescriptor = Arrays.copyOf(byDescriptor, Math.max(descriptor + 1, 2 * byDescriptor.length));
        } catch (OutOfMemoryError full) {
            delete(descriptor);
            throw full;
        }
    }

    private static void check(Registration registration, int result) throws IOException {
        if (result < 0) {
            throw registration.refused(
                    result == -Errno.EEXIST
                            ? "it is already watched; use either a channel or its raw descriptor"
                            : Errno.describe("epoll_ctl", result));
        }
    }

    void remove(Registration registration) {
        if (ownerOf(registration.descriptor()) != registration) {
            return;
        }
        delete(registration.descriptor());
        byDescriptor[registration.descriptor()] = null;
        registered--;
    }

    private void delete(int descriptor) {
        if (!calls.tryControl(epoll, EPOLL_CTL_DEL, descriptor, event.address())) {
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
        return data != WAKE && data != TIMER && find(data) == null;
    }

    void rebuildBeforeNextUse() {
        mustRebuild = true;
    }

    private void rebuildIfDue() throws IOException {
        if (mustRebuild) {
            rebuild();
        }
    }

    /**
     * Moves to a new epoll instance, in which edge-triggered watches that are ready report once more. If it throws, it
     * stays due.
     */
    private void rebuild() throws IOException {
        // Closing first leaves a descriptor free even at the process's limit.
        close();
        epoll = calls.create();
        addOwn(wake, WAKE);
        addOwn(timer, TIMER);
        for (Registration registration : byDescriptor) {
            if (registration != null) {
                int result = control(EPOLL_CTL_ADD, registration);
                // Another thread may have cancelled and closed a raw descriptor, whose removal is on its way.
                if (!registration.isRaw()) {
                    check(registration, result);
                }
            }
        }
        mayHaveStrays = false;
        mustRebuild = false;
    }

    private void close() {
        if (epoll >= 0) {
            Resources.close(epoll);
            epoll = -1;
        }
    }

    private @Nullable Registration ownerOf(int descriptor) {
        return descriptor >= 0 && descriptor < byDescriptor.length ? byDescriptor[descriptor] : null;
    }

    private int control(int operation, Registration registration) {
        int events = registration.events() | (registration.isEdgeTriggered() ? EPOLLET : 0);
        long data = ((long) registration.tag() << Integer.SIZE) | Integer.toUnsignedLong(registration.descriptor());
        EventLayout.NATIVE.write(event, events, data);
        return calls.control(epoll, operation, registration.descriptor(), event.address());
    }
}
