package io.tickloop.testkit;

import io.tickloop.MonotonicClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A clock that moves only when told to, with a wall clock that moves along with it. It is thread-safe.
 *
 * @see VirtualTime
 */
public final class ManualClock implements MonotonicClock {
    private final long origin;
    private final AtomicLong elapsedNanos = new AtomicLong();
    private volatile Instant wallOrigin = Instant.EPOCH;

    /** Creates a clock at zero, whose wall clock shows the epoch. */
    public ManualClock() {
        this(0);
    }

    /**
     * Creates a clock whose wall clock shows the epoch.
     *
     * @param origin its first reading, in nanoseconds
     */
    public ManualClock(long origin) {
        this.origin = origin;
    }

    @Override
    public long nanoTime() {
        return origin + elapsedNanos.get();
    }

    /** {@return how far the clock has moved since it was created} */
    public Duration elapsed() {
        return Duration.ofNanos(elapsedNanos.get());
    }

    /**
     * Lets time pass, as a callback that works for so long would. It wakes no loop.
     *
     * @param duration how long; a negative one steps the clock back
     */
    public void advance(Duration duration) {
        elapsedNanos.addAndGet(duration.toNanos());
    }

    /** {@return the wall clock, in UTC} */
    public Clock wallClock() {
        InstantSource source = () -> wallOrigin.plusNanos(elapsedNanos.get());
        return source.withZone(ZoneOffset.UTC);
    }

    /**
     * Changes the wall clock alone, as an administrator who sets the system time does.
     *
     * @param time what it shows now
     */
    public void setWallTime(Instant time) {
        wallOrigin = time.minusNanos(elapsedNanos.get());
    }

    /** What the wall clock showed at this clock's origin, which only {@link #setWallTime} changes. */
    Instant wallOrigin() {
        return wallOrigin;
    }
}
