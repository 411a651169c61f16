package io.tickloop.core.engine;

import io.tickloop.core.support.Text;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who owns the loop, and what other threads have asked of the owner.
 *
 * <p>One thread at a time owns the loop: to run it or, for good, to close it. Ownership changes hands under this
 * object's monitor, which also publishes the loop's structures to the next owner. No user code runs under that monitor.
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

    /** Completes when the base has freed everything. */
    public final CompletableFuture<Void> closed = new CompletableFuture<>();

    private final List<Runnable> closeHooks = new CopyOnWriteArrayList<>();
    private final String name;
    private final AtomicInteger requests = new AtomicInteger();
    private boolean owned;
    private boolean ownsOuterLoop;
    private volatile @Nullable Throwable failure;

    /** Plain, since a thread only asks whether it is this one, and only ever stores itself here. */
    private @Nullable Thread thread;

    public Lifecycle(String name) {
        this.name = name;
    }

    public static boolean isInCallback() {
        return OWNS_A_LOOP.get();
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
        ownsOuterLoop = OWNS_A_LOOP.get();
        OWNS_A_LOOP.set(true);
    }

    public void leave() {
        OWNS_A_LOOP.set(ownsOuterLoop);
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

    @SuppressWarnings("ReferenceEquality")
    public boolean isLoopThread() {
        return thread == Thread.currentThread();
    }

    /** For diagnostics: the answer may be out of date. */
    @Nullable
    public Thread loopThread() {
        return thread;
    }

    // ---- Requests.

    public void request(int request) {
        requests.accumulateAndGet(request, (all, one) -> all | one);
    }

    public boolean isRequested(int anyOf) {
        return (requests.get() & anyOf) != 0;
    }

    public void withdraw(int granted) {
        requests.accumulateAndGet(granted, (all, some) -> all & ~some);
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

    RejectedExecutionException rejection() {
        return new RejectedExecutionException(whyClosed(), failure);
    }

    private String whyClosed() {
        return "The base " + Text.quote(name) + (failure == null ? " is closed" : " has closed because its loop failed")
                + ", and takes no more work: create a new one";
    }

    public void onClose(Runnable hook) {
        closeHooks.add(hook);
    }

    public void runCloseHooks() {
        closeHooks.forEach(Runnable::run);
    }
}
