package io.tickloop.stress.models;

import io.tickloop.MonotonicClock;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import java.util.concurrent.TimeUnit;

/**
 * A backend without channels, and its clock. Time stands still while it sleeps, so a lost wake-up is a deadlock, which
 * Lincheck reports. It waits on a monitor because Lincheck lets a parked thread wake for no reason.
 *
 * <p>Only the nap that follows a cancel ends by itself, since the loop counts on that.
 */
final class MonitorBackend implements BackendProvider, Backend, MonotonicClock {
    private static final long NAP = TimeUnit.MILLISECONDS.toNanos(5);

    private long time;
    private boolean woken;
    private boolean asleep;

    /** Only for when no other thread runs. */
    void advance(long nanos) {
        time += nanos;
    }

    @Override
    public long nanoTime() {
        return time;
    }

    @Override
    public synchronized void await(long timeoutNanos, Sink sink) {
        if (timeoutNanos != 0 && timeoutNanos != NAP) {
            asleep = true;
            notifyAll();
            while (!woken) {
                waitForChange();
            }
            asleep = false;
        }
        woken = false;
    }

    /** Waits until the loop is asleep, and nobody has woken it. */
    synchronized void awaitRest() {
        while (!asleep || woken) {
            waitForChange();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers have the loops.
    private void waitForChange() {
        try {
            wait();
        } catch (InterruptedException e) {
            throw new AssertionError("An interrupt has reached the backend", e);
        }
    }

    @Override
    public synchronized void wake() {
        woken = true;
        notifyAll();
    }

    @Override
    public void watch(Watch watch) {
        throw new UnsupportedOperationException("The models have no channels");
    }

    @Override
    public void unwatch(Watch watch) {}

    @Override
    public void close() {}

    @Override
    public String name() {
        return "monitor";
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public Backend open() {
        return this;
    }
}
