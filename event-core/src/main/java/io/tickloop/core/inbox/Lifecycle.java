package io.tickloop.core.inbox;

import io.tickloop.core.support.HeapReserve;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.Text;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who owns the loop, and what other threads have asked of the owner. It is thread-safe, and needs no memory.
 *
 * <p>One thread at a time owns the loop: to run it or, for good, to close it. Ownership changes hands under this
 * object's monitor, which also publishes the loop's structures to the next owner.
 */
public final class Lifecycle {
    public static final int EXIT = 1;
    public static final int BREAK = 1 << 1;

    /** Run the tasks accepted so far, and go on. */
    public static final int DRAIN = 1 << 2;

    /** Never withdrawn. */
    public static final int CLOSE = 1 << 3;

    /**
     * Set on threads that own any base's loop. They must not wait for another loop, which might be waiting for them.
     */
    private static final ThreadLocal<Boolean> OWNS_A_LOOP = ThreadLocal.withInitial(() -> false);

    /** Opens when the base has freed everything. */
    public final Latch closed = new Latch();

    private final String name;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile boolean owned;
    private volatile @Nullable Throwable failure;

    /** Whether this loop, rather than an outer one, has set the thread's {@link #OWNS_A_LOOP}. */
    private boolean markedThread;

    /** Plain, since a thread only asks whether it is this one, and only ever stores itself here. */
    private @Nullable Thread thread;

    public Lifecycle(String name) {
        this.name = name;
    }

    /** Whether the caller is this loop or any other. */
    public boolean isInCallback() {
        try {
            return isLoopThread() || OWNS_A_LOOP.get();
        } catch (OutOfMemoryError threadHasNoEntry) {
            return false;
        }
    }

    // ---- Ownership.

    public synchronized void acquireToRun() {
        checkOpen();
        if (owned) {
            throw new IllegalStateException(
                    isLoopThread()
                            ? "A callback cannot run the loop that is running it: return to that loop instead"
                            : "The loop of " + Text.quote(name) + " is already running: stop it first");
        }
        owned = true;
    }

    /** Asks for the close, and returns whether the caller now owns the loop and has to carry it out. */
    public synchronized boolean acquireToClose() {
        request(CLOSE);
        boolean free = !owned;
        owned = true;
        return free;
    }

    /** Makes the calling thread the loop's thread, once the loop has been acquired for it. */
    public void enter() {
        thread = Thread.currentThread();
        markedThread = false;
        try {
            if (!OWNS_A_LOOP.get()) {
                OWNS_A_LOOP.set(true);
                markedThread = true;
            }
        } catch (OutOfMemoryError error) {
            HeapReserve.releaseFor(error); // The loop has to run or close all the same.
        }
    }

    public void leave() {
        if (markedThread) {
            OWNS_A_LOOP.set(false);
        }
        thread = null;
    }

    /** Gives the loop up, unless a close was asked for, which is then the caller's to carry out. */
    public synchronized boolean release() {
        if (isClosed()) {
            return false;
        }
        leave();
        owned = false;
        return true;
    }

    /** Looks at the loop's structures if nobody owns them, making a run or a close wait meanwhile. */
    public synchronized <T> Optional<T> ifUnowned(Supplier<T> look) {
        return owned ? Optional.empty() : Optional.of(look.get());
    }

    /** Whether a thread is running or closing the loop. */
    public boolean isOwned() {
        return owned;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isLoopThread() {
        return thread == Thread.currentThread();
    }

    @Nullable
    public Thread loopThread() {
        return thread;
    }

    // ---- Requests.

    public void request(int request) {
        int before = requests.get();
        while (!requests.compareAndSet(before, before | request)) {
            before = requests.get();
        }
    }

    public boolean isRequested(int anyOf) {
        return (requests.get() & anyOf) != 0;
    }

    /** The same without ordering, for the look after each callback. */
    public boolean seemsRequested(int anyOf) {
        return (requests.getOpaque() & anyOf) != 0;
    }

    public void withdraw(int granted) {
        int before = requests.get();
        while (!requests.compareAndSet(before, before & ~granted)) {
            before = requests.get();
        }
    }

    public void fail(Throwable cause) {
        failure = cause;
        request(CLOSE);
    }

    public boolean isClosed() {
        return isRequested(CLOSE);
    }

    public void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException(whyClosed(), failure);
        }
    }

    public void checkTaskAccepted() {
        if (isClosed()) {
            throw rejection();
        }
    }

    public RejectedExecutionException rejection() {
        return new RejectedExecutionException(whyClosed(), failure);
    }

    private String whyClosed() {
        return "The base " + Text.quote(name) + (failure == null ? " is closed" : " has closed because its loop failed")
                + ", and takes no more work: create a new one";
    }
}
