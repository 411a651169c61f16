package io.tickloop.it.support;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes calls on to a real backend and counts them. Tests override a method to step in. */
public class CountingBackend implements Backend {
    public final AtomicInteger changes = new AtomicInteger();
    public final AtomicInteger waits = new AtomicInteger();
    public final AtomicInteger wakes = new AtomicInteger();

    /** Gets a permit whenever the loop is about to sleep for a second or more. */
    public final Semaphore sleeps = new Semaphore(0);

    private Backend real;

    /** For {@code wrapBackend}. */
    public final Backend around(Backend backend) {
        real = backend;
        return this;
    }

    @Override
    public void watch(Watch watch) throws IOException {
        changes.incrementAndGet();
        real.watch(watch);
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        changes.incrementAndGet();
        real.unwatch(watch);
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        waits.incrementAndGet();
        if (timeoutNanos >= SECONDS.toNanos(1)) {
            sleeps.release();
        }
        real.await(timeoutNanos, sink);
    }

    @Override
    public void wake() {
        wakes.incrementAndGet();
        real.wake();
    }

    @Override
    public void flush() throws IOException {
        real.flush();
    }

    @Override
    public void close() throws IOException {
        real.close();
    }
}
