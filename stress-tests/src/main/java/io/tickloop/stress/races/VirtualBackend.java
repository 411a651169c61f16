package io.tickloop.stress.races;

import io.tickloop.MonotonicClock;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A backend for one channel at most, and its clock. A sleep lasts until the other actor has finished. If that actor has
 * not woken it by then nobody will, so the clock jumps by the whole timeout: a lost wake-up shows as a late callback,
 * not as a hang. Only the nap that follows a cancel ends by itself, so that another cancel can race with its end.
 */
final class VirtualBackend implements BackendProvider, Backend, MonotonicClock {
    private static final long NAP = TimeUnit.MILLISECONDS.toNanos(5);

    final Cue otherActorFinished = new Cue();

    private final AtomicLong time = new AtomicLong();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicInteger watchCalls = new AtomicInteger();
    private volatile @Nullable Watch watched;
    private volatile boolean readable;
    private Runnable whenLeftAsleep = () -> {};

    /** Has the loop's thread do this in each long sleep that nobody has ended. */
    void whenLeftAsleep(Runnable action) {
        whenLeftAsleep = action;
    }

    void makeReadable() {
        readable = true;
    }

    boolean isWatching() {
        return watched != null;
    }

    int watchCalls() {
        return watchCalls.get();
    }

    void setTime(long nanos) {
        time.set(nanos);
    }

    @Override
    public long nanoTime() {
        return time.get();
    }

    @Override
    public void await(long timeoutNanos, Sink sink) {
        if (timeoutNanos == FOREVER) {
            throw new IllegalStateException("The loop has lost the timer that was to end its sleep");
        }
        Watch watch = watched;
        if (watch != null && readable) {
            sink.ready(watch, true, false, false);
            return;
        }
        if (timeoutNanos == NAP) {
            StartLine.linger();
        } else if (timeoutNanos > 0) {
            otherActorFinished.await();
        }
        if (!woken.getAndSet(false) && timeoutNanos != NAP) {
            if (timeoutNanos > NAP) {
                whenLeftAsleep.run();
            }
            time.addAndGet(timeoutNanos);
        }
    }

    @Override
    public void wake() {
        woken.set(true);
    }

    @Override
    public void watch(Watch watch) {
        if (watched != null && !watch.equals(watched)) {
            throw new IllegalStateException("One channel has two watches");
        }
        StartLine.linger(); // As a system call would.
        watched = watch;
        watchCalls.incrementAndGet();
    }

    @Override
    public void unwatch(Watch watch) {
        if (watch.equals(watched)) {
            watched = null;
        }
    }

    @Override
    public void close() {}

    @Override
    public String name() {
        return "virtual";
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
