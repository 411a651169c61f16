package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import org.HdrHistogram.Histogram;

/** How late the timers of a round fired. The scheduler's thread writes it, and it is read once all have fired. */
final class LatenessLog {
    private final Histogram nanos = new Histogram(MINUTES.toNanos(2), 3);
    private int early;

    /** Notes a timer that fires now. */
    void record(long deadline) {
        long lateness = System.nanoTime() - deadline;
        early += lateness < 0 ? 1 : 0;
        nanos.recordValue(Math.max(0, lateness));
    }

    long count() {
        return nanos.getTotalCount();
    }

    Sample addTo(Sample sample) {
        return sample.withLatencies(nanos).with(Metric.EARLY, early);
    }
}
