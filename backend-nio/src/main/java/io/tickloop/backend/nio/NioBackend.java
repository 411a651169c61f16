package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits in a {@link Selector}, in whole milliseconds. While no channel is watched it parks instead, which is as
 * precise as the system's timers: some tens of microseconds on Linux, but a millisecond at best on Windows. It
 * opens the selector for its first watch, so until then it holds no descriptor.
 *
 * <p>A wake is kept in {@link #woken}, since any select uses up the selector's own. A waker sets it and then reads
 * {@link #parked}; the loop sets {@code parked} and then reads {@code woken}. So a loop that the waker missed does not
 * sleep. A late signal to the selector or the thread only ends some later wait early.
 */
final class NioBackend implements Backend {
    /** Closing a channel does not end a select, so look this often. */
    private static final long CLOSE_CHECK_NANOS = 500_000_000;

    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Linux may end a select late by its timeout divided by this, if the thread is niced. */
    private static final long KERNEL_SLACK_DIVISOR = 200;

    /** A slack that is not worth a second wait, beside the rounding to milliseconds. */
    private static final long NEGLIGIBLE_NANOS = 250_000;

    private final GuardedSelector selector;
    private final ResultBuffer buffer;
    private final Registrations registrations;
    private final ReadyKeys readyKeys = new ReadyKeys();
    private volatile boolean woken;
    private volatile @Nullable Thread parked;

    NioBackend(GuardedSelector.Opener opener, ResultBuffer buffer) {
        this.buffer = buffer;
        this.selector = new GuardedSelector(opener);
        this.registrations = new Registrations(selector);
    }

    @Override
    public void watch(Watch watch) throws IOException {
        registrations.watch(watch);
    }

    @Override
    public void unwatch(Watch watch) {
        registrations.unwatch(watch);
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        if (registrations.size() == 0) {
            park(tryFlush() ? timeoutNanos : Math.min(timeoutNanos, CLOSE_CHECK_NANOS));
            useUpWake();
            return;
        }
        registrations.prepareWait();
        try {
            selectAll(timeoutNanos);
            registrations.reportClosed(sink);
            readyKeys.drainTo(sink);
            useUpWake();
        } finally {
            readyKeys.clear();
        }
    }

    /** Parking needs no selector, so a lack of memory only puts the flush off to the next wait. */
    private boolean tryFlush() throws IOException {
        try {
            flush();
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    private void useUpWake() {
        if (woken) {
            woken = false;
        }
    }

    private void park(long timeoutNanos) {
        if (timeoutNanos <= 0) {
            return;
        }
        parked = Thread.currentThread();
        try {
            if (!woken) {
                LockSupport.parkNanos(this, timeoutNanos);
            }
        } finally {
            parked = null;
        }
    }

    /** Selects until all that is ready has come up. The kernel hands out its results in rotation. */
    private void selectAll(long timeoutNanos) throws IOException {
        boolean now = timeoutNanos <= 0 || woken || selector.isDamaged() || registrations.countClosed() > 0;
        int known = 0;
        int selected = select(now ? 0 : millisToSelect(timeoutNanos));
        while (mayBeCutShort(selected) && readyKeys.findings() > known) {
            known = readyKeys.findings();
            selected = select(0);
        }
        registrations.checkForLostCancels();
    }

    /** Takes off what the kernel may add, and rounds up. If the wait then ends early, the loop asks for the rest. */
    static long millisToSelect(long timeoutNanos) {
        long slack = timeoutNanos / KERNEL_SLACK_DIVISOR;
        long nanos = Math.min(slack < NEGLIGIBLE_NANOS ? timeoutNanos : timeoutNanos - slack, CLOSE_CHECK_NANOS);
        return (nanos + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI;
    }

    private int select(long millis) throws IOException {
        try {
            return selector.select(readyKeys, millis);
        } catch (VirtualMachineError exhausted) {
            registrations.checkForLostCloses();
            throw exhausted;
        }
    }

    /** Channels that were closed during the select take slots in the buffer, but are not counted as selected. */
    private boolean mayBeCutShort(int selected) {
        boolean allFound = buffer.slotsPerKey() == 1 && readyKeys.size() >= registrations.size();
        return !allFound && buffer.mayBeFilledBy(selected + registrations.countClosed());
    }

    /** It signals even if {@link #woken} was set, since the wake that set it may have thrown before its own signal. */
    @Override
    public void wake() {
        woken = true;
        Thread thread = parked;
        if (thread == null) {
            selector.wakeup();
        } else {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void flush() throws IOException {
        registrations.flush();
    }

    @Override
    public void close() throws IOException {
        registrations.clear();
        selector.close();
    }
}
