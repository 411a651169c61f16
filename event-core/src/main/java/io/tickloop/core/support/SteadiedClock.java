package io.tickloop.core.support;

import io.tickloop.MonotonicClock;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A user's clock with its backward steps taken out: whichever thread first sees a step adds it to an offset.
 *
 * <p>A thread reads the offset, then the latest result, then the clock. So a reading below that result is a real step,
 * and not one that a faster thread has overtaken. If another thread has corrected the step meanwhile, the offset is
 * stale and the attempt starts again.
 */
final class SteadiedClock implements MonotonicClock {
    private final MonotonicClock source;
    private final AtomicLong offset = new AtomicLong();
    private final AtomicLong latest;

    SteadiedClock(MonotonicClock source) {
        this.source = source;
        this.latest = new AtomicLong(source.nanoTime());
    }

    @Override
    public long nanoTime() {
        while (true) {
            long correction = offset.get();
            long floor = latest.get();
            long time = source.nanoTime() + correction;
            if (time - floor >= 0) {
                return raiseLatest(time);
            }
            if (offset.compareAndSet(correction, correction + (floor - time))) {
                return floor;
            }
        }
    }

    private long raiseLatest(long time) {
        long seen = latest.get();
        while (time - seen > 0 && !latest.compareAndSet(seen, time)) {
            seen = latest.get();
        }
        return time;
    }
}
