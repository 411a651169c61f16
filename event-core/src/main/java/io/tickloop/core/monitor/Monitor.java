package io.tickloop.core.monitor;

import io.tickloop.Event;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * What the loop notes about itself. Only its thread writes, with plain stores; other threads read, and may see the
 * figures a moment late. What costs more than an addition is done only once somebody has shown interest.
 */
public final class Monitor {
    private static final boolean HAS_FLIGHT_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    public final Stopwatch busy = new Stopwatch();
    public final Stopwatch idle = new Stopwatch();
    public long turns;
    public long callbacks;
    public long timeouts;
    public long totalLateness;
    public long maxLateness;

    /** The event or task that is running, if stalls are watched for or a recording is on. */
    volatile @Nullable Object current;

    private final LoopClock clock;
    private final boolean watchedForStalls;
    private final @Nullable Recorder recorder;
    private volatile boolean latenessAskedFor;

    // Fixed for a batch.
    private @Nullable Recorder recording;
    private boolean tracking;
    private boolean timing;

    public Monitor(String baseName, LoopClock clock, boolean watchedForStalls) {
        this.clock = clock;
        this.watchedForStalls = watchedForStalls;
        this.recorder = HAS_FLIGHT_RECORDER ? new Recorder(baseName) : null;
    }

    public void measureLatenessExactly() {
        latenessAskedFor = true;
    }

    public void beginRun() {
        busy.start(clock.read());
    }

    public void endRun() {
        busy.stop(clock.read());
    }

    public void countTurn() {
        turns++;
    }

    public void beginWait(long now) {
        busy.stop(now);
        idle.start(now);
    }

    public void endWait(long now) {
        idle.stop(now);
        busy.start(now);
    }

    public void beginBatch() {
        recording = recorder != null && recorder.isOn() ? recorder : null;
        tracking = watchedForStalls || recording != null;
        timing = latenessAskedFor || recording != null;
    }

    public void timedOut(Event event, long deadline, long batchTime) {
        long lateness = Math.max(0, (timing ? clock.read() : batchTime) - deadline);
        timeouts++;
        totalLateness = Math.min(totalLateness + lateness, Long.MAX_VALUE - LoopClock.NEVER);
        maxLateness = Math.max(maxLateness, lateness);
        if (recording != null) {
            recording.timedOut(event, lateness);
        }
    }

    public void beginCallback(Object eventOrTask) {
        callbacks++;
        if (tracking) {
            current = eventOrTask;
            if (recording != null) {
                recording.beginCallback();
            }
        }
    }

    public void endCallback() {
        if (tracking) {
            Object finished = current;
            current = null;
            if (recording != null && finished != null) {
                recording.endCallback(finished);
            }
        }
    }

    static String describe(Object eventOrTask) {
        return eventOrTask instanceof Event ? eventOrTask.toString() : "task of " + Text.origin(eventOrTask);
    }

    /**
     * Adds up spans of time in one field, so that another thread gets a whole answer from one read. While it runs, it
     * holds the sum minus the start, which is negative because no sum reaches the clock's own value.
     */
    public static final class Stopwatch {
        private long value;

        void start(long now) {
            value -= now;
        }

        void stop(long now) {
            value += now;
        }

        public long total(LoopClock clock) {
            long seen = value;
            return seen < 0 ? seen + clock.read() : seen;
        }
    }
}
