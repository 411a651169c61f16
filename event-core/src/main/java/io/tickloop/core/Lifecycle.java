package io.tickloop.core;

import io.tickloop.core.support.JvmExit;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Text;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Who owns the loop, and what other threads have asked of the owner. It is thread-safe.
 *
 * <p>One thread at a time owns the loop: to run it or, for good, to close it. Ownership changes hands under this
 * object's monitor, on which other threads also wait for the close.
 */
final class Lifecycle extends Padded implements LoopFuture.WaitCheck {
    static final int EXIT = 1;
    static final int BREAK = 1 << 1;

    /** Run the tasks accepted so far, and go on. */
    static final int DRAIN = 1 << 2;

    /** Never withdrawn. */
    static final int CLOSE = 1 << 3;

    /** Never withdrawn either. See {@link IdleClose}. */
    static final int CLOSE_WHEN_IDLE = 1 << 4;

    /** Set with {@link #CLOSE} by a loop that has found itself idle. */
    static final int WAS_IDLE = 1 << 5;

    /**
     * Set on threads that own any base's loop. They must not wait for another loop, which might be waiting for them.
     */
    private static final ThreadLocal<@Nullable Lifecycle> OWNED_LOOP = new ThreadLocal<>();

    private static final AtomicIntegerFieldUpdater<Lifecycle> REQUESTS =
            AtomicIntegerFieldUpdater.newUpdater(Lifecycle.class, "requests");

    /** Opens when the base has freed everything. */
    private final CountDownLatch closed = new CountDownLatch(1);

    private final String name;
    private volatile int requests;
    private volatile boolean owned;

    /** When a base that is to close once it is idle closes anyway. That is no timer, which urgent work could starve. */
    volatile long endOfGrace = LoopClock.NEVER;

    /** Null unless the loop runs inside another. */
    volatile @Nullable Host host;

    private volatile @Nullable Throwable failure;

    /** Whether this loop, rather than an outer one, has set the thread's {@link #OWNED_LOOP}. */
    private boolean markedThread;

    /** Plain, since a thread only asks whether it is this one, and only ever stores itself here. */
    private @Nullable Thread thread;

    Lifecycle(String name) {
        this.name = name;
    }

    /** Whether the caller is this loop or any other. */
    boolean isInCallback() {
        return isLoopThread() || OWNED_LOOP.get() != null;
    }

    // ---- Ownership.

    /** The host is set in the same step, so that no close finds the loop owned and waits for an unknown host. */
    synchronized void acquireToRun(@Nullable Host inside) {
        checkOpen();
        if (owned) {
            throw new IllegalStateException(
                    isLoopThread()
                            ? "A callback cannot run the loop that is running it: return to that loop instead"
                            : "The loop of " + Text.quote(name) + " is already running: stop it first");
        }
        owned = true;
        host = inside;
    }

    /** Asks for the close, and returns whether the caller now owns the loop and has to carry it out. */
    synchronized boolean acquireToClose() {
        request(CLOSE);
        boolean free = !owned && !hasClosed();
        owned |= free;
        return free;
    }

    /** Makes the calling thread the loop's thread, once the loop has been acquired for it. */
    void enter() {
        thread = Thread.currentThread();
        markedThread = false;
        try {
            if (OWNED_LOOP.get() == null) {
                OWNED_LOOP.set(this);
                markedThread = true;
            }
        } catch (OutOfMemoryError ignored) {
            // The loop has to run or close all the same.
        }
    }

    /** Ends {@link #enter}. The loop stays owned, for another thread to enter. */
    void stepAside() {
        if (markedThread) {
            OWNED_LOOP.set(null);
        }
        thread = null;
    }

    private void leave() {
        stepAside();
        owned = false;
    }

    /** Gives the loop up, unless a close was asked for, which is then the caller's to carry out. */
    synchronized boolean release() {
        if (isClosed()) {
            return false;
        }
        leave();
        return true;
    }

    void markClosed() {
        closed.countDown();
    }

    /**
     * Gives the loop up after a close, which the next caller has to repeat unless it is {@linkplain #markClosed over}.
     */
    synchronized void endClose() {
        leave();
        notifyAll();
    }

    /** Whether the close is over. */
    boolean hasClosed() {
        return closed.getCount() == 0;
    }

    boolean awaitClosed(long nanos) throws InterruptedException {
        return closed.await(nanos, TimeUnit.NANOSECONDS);
    }

    /**
     * Waits, whatever interrupts come, for what the loop will {@linkplain #announce announce}. It returns false instead
     * if the caller is a loop itself, or the loop's thread is ending the JVM.
     */
    boolean await(BooleanSupplier condition) {
        return !isInCallback() && JvmExit.awaitUnlessCalled(this, condition, this::callbackThread);
    }

    synchronized void announce() {
        notifyAll();
    }

    /** Whether a thread is running or closing the loop. */
    boolean isOwned() {
        return owned;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isLoopThread() {
        return thread == Thread.currentThread();
    }

    @Nullable
    Thread loopThread() {
        return thread;
    }

    /** The thread that makes the callbacks, which for a hosted loop is the host's, also between its turns. */
    @Nullable
    Thread callbackThread() {
        Host current = host;
        return current == null ? thread : current.thread();
    }

    @Override
    public void checkMayWait(String call, long nanos) {
        Host current = host;
        if (nanos > 0
                && !hasClosed()
                && (isLoopThread() || (current != null && current.isCaller(nanos > Host.PATIENCE)))) {
            throw new IllegalStateException(call + " on the loop's own thread would wait for ever, for work that only"
                    + " this thread can do. Call it from another thread.");
        }
    }

    // ---- Requests.

    void request(int request) {
        int before = requests;
        while (!REQUESTS.compareAndSet(this, before, before | request)) {
            before = requests;
        }
    }

    boolean isRequested(int anyOf) {
        return (requests & anyOf) != 0;
    }

    void withdraw(int granted) {
        int before = requests;
        while (!REQUESTS.compareAndSet(this, before, before & ~granted)) {
            before = requests;
        }
    }

    void fail(Throwable cause) {
        failure = cause;
        request(CLOSE);
    }

    boolean isClosed() {
        return isRequested(CLOSE);
    }

    void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException(whyClosed(), failure);
        }
    }

    void checkTaskAccepted() {
        if (isClosed()) {
            throw rejection();
        }
    }

    RejectedExecutionException rejection() {
        return new RejectedExecutionException(whyClosed(), failure);
    }

    private String whyClosed() {
        return "The base " + Text.quote(name) + (failure == null ? " is closed" : " has closed because its loop failed")
                + ", and takes no more work: create a new one";
    }
}
