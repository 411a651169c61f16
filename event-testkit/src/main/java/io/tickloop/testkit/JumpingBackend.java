package io.tickloop.testkit;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns each timed wait of another backend into a poll and, if that finds nothing, a jump of the clock. */
final class JumpingBackend implements Backend {
    private final Backend real;
    private final ManualClock clock;
    private final AtomicBoolean woken = new AtomicBoolean();
    private Instant knownWallOrigin;

    JumpingBackend(Backend real, ManualClock clock) {
        this.real = real;
        this.clock = clock;
        this.knownWallOrigin = clock.wallOrigin();
    }

    @Override
    public void watch(Watch watch) throws IOException {
        real.watch(watch);
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        real.unwatch(watch);
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        var witness = new Witness(sink);
        real.await(timeoutNanos == FOREVER ? FOREVER : 0, witness);
        boolean wallClockWasSet = takeWallClockChange();
        boolean cutShort = woken.getAndSet(false)
                || wallClockWasSet
                || Thread.currentThread().isInterrupted();
        if (timeoutNanos != FOREVER && !witness.reported && !cutShort) {
            clock.advance(Duration.ofNanos(timeoutNanos));
        }
    }

    /** The loop may have worked out its timeout before the wall clock was set. */
    private boolean takeWallClockChange() {
        Instant known = knownWallOrigin;
        knownWallOrigin = clock.wallOrigin();
        return !knownWallOrigin.equals(known);
    }

    @Override
    public void wake() {
        woken.set(true);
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

    /** Passes reports on, and notes that there was one. */
    private static final class Witness implements Sink {
        private final Sink sink;
        private boolean reported;

        Witness(Sink sink) {
            this.sink = sink;
        }

        @Override
        public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
            reported = true;
            sink.ready(watch, readable, writable, peerClosed);
        }

        @Override
        public void closed(Watch watch) {
            reported = true;
            sink.closed(watch);
        }
    }
}
