package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits in a {@link Selector}, in whole milliseconds. While no channel is watched it parks instead, which is precise to
 * some tens of microseconds.
 *
 * <p>A wake is kept in {@link #woken}, since any select uses up the selector's own. A waker sets it and then reads
 * {@link #parked}; the loop sets {@code parked} and then reads {@code woken}. So a loop that the waker missed does not
 * sleep. A late signal to the selector or the thread only ends some later wait early.
 */
final class NioBackend implements Backend {
    /** Closing a channel does not end a select, so look this often. */
    private static final long CLOSE_CHECK_NANOS = 500_000_000;

    private static final long NANOS_PER_MILLI = 1_000_000;

    /** The size of the JDK's result buffer. */
    private static final int RESULTS_PER_SELECT = "Linux".equals(System.getProperty("os.name")) ? 1024 : 256;

    private final Selector selector;
    private final Registrations registrations;
    private final ReadyKeys readyKeys = new ReadyKeys();
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Thread parked;

    NioBackend(Selector selector) {
        this.selector = selector;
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
            flush();
            park(timeoutNanos);
            useUpWake();
        } else {
            registrations.cancelRetired();
            selectAll(timeoutNanos);
            useUpWake();
            readyKeys.drainTo(sink);
            registrations.reportClosed(sink);
        }
    }

    private void useUpWake() {
        if (woken.get()) {
            woken.set(false);
        }
    }

    private void park(long timeoutNanos) {
        if (timeoutNanos <= 0) {
            return;
        }
        parked = Thread.currentThread();
        if (!woken.get()) {
            LockSupport.parkNanos(this, timeoutNanos);
        }
        parked = null;
    }

    /** Selects until every ready key has come up. The kernel hands them out in rotation. */
    private void selectAll(long timeoutNanos) throws IOException {
        int known = 0;
        int selected = select(timeoutNanos);
        while (mayBeCutShort(selected) && readyKeys.size() > known) {
            known = readyKeys.size();
            selected = selector.selectNow(readyKeys);
        }
    }

    private int select(long timeoutNanos) throws IOException {
        if (timeoutNanos <= 0 || woken.get() || registrations.countClosed() > 0) {
            return selector.selectNow(readyKeys);
        }
        long nanos = Math.min(timeoutNanos, CLOSE_CHECK_NANOS);
        return selector.select(readyKeys, (nanos + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI);
    }

    /** The wake-up and channels closed during the select take places in the buffer, but are not counted as selected. */
    private boolean mayBeCutShort(int selected) {
        return readyKeys.size() < registrations.size()
                && selected + 1 + registrations.countClosed() >= RESULTS_PER_SELECT;
    }

    @Override
    public void wake() {
        if (woken.getAndSet(true)) {
            return;
        }
        Thread thread = parked;
        if (thread == null) {
            selector.wakeup();
        } else {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void flush() throws IOException {
        if (registrations.cancelRetired()) {
            selector.selectNow(stillReadyAtTheNextWait -> {});
        }
    }

    @Override
    public void close() throws IOException {
        registrations.clear();
        selector.close();
    }
}
