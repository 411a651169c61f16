package io.tickloop.testkit;

import io.tickloop.Feature;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A backend that says it is for timers alone is given no watch, and passes. */
class TimersOnlyConformanceTest extends BackendConformance implements BackendProvider {
    @Override
    protected BackendProvider provider() {
        return this;
    }

    @Override
    public String name() {
        return "timers";
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public boolean isTimersOnly() {
        return true;
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.MICROSECOND_TIMERS);
    }

    @Override
    public Backend open() {
        return new TimersOnly();
    }

    private static final class TimersOnly implements Backend {
        private final Semaphore wakes = new Semaphore(0);

        @Override
        public void watch(Watch watch) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void unwatch(Watch watch) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void await(long timeoutNanos, Sink sink) {
            try {
                if (wakes.tryAcquire(timeoutNanos, TimeUnit.NANOSECONDS)) {
                    wakes.drainPermits();
                }
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void wake() {
            wakes.release();
        }

        @Override
        public void close() {}
    }
}
