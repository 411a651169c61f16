package io.tickloop.core.monitor;

import io.tickloop.Statistics;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Padded;
import io.tickloop.core.support.Settings;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the loop notes about itself. Only its thread writes, with plain stores; other threads read, and may see the
 * figures a moment late. What costs more than an addition is done only once somebody has shown interest.
 */
public final class Monitor extends Padded {
    private static final boolean HAS_FLIGHT_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    public final PendingCounts pending = new PendingCounts();

    long callbacks;

    /** The event or task that is running, if stalls are watched for or a recording is on. */
    volatile @Nullable Object current;

    private final Stopwatch busy = new Stopwatch();
    private final Stopwatch idle = new Stopwatch();
    private long turns;
    private final LatenessHistogram histogram = new LatenessHistogram();
    private long totalLateness;
    private long maxLateness;

    /** With {@link Padded}, it gives the numbers above their own cache lines. */
    @SuppressWarnings("UnusedVariable")
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    private final LoopClock clock;
    private final boolean watchedForStalls;
    private final @Nullable Recorder recorder;
    private volatile boolean latenessAskedFor;

    // Fixed for a batch.
    private @Nullable Recorder recording;
    private boolean tracking;
    private boolean timing;

    public Monitor(String baseName, LoopClock clock, Settings settings) {
        this.clock = clock;
        this.watchedForStalls = settings.stallListener != null;
        this.recorder = HAS_FLIGHT_RECORDER ? new Recorder(baseName) : null;
    }

    public void beginRun() {
        busy.start(clock.read());
    }

    /** Also ends a wait in which the backend has failed. */
    public void endRun() {
        long now = clock.read();
        busy.stop(now);
        idle.stop(now);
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

    /** Whether {@link #timedOut} should be given a fresh reading of the clock, rather than the start of the batch. */
    public boolean measuresLateness() {
        return timing;
    }

    /** Notes that the next callback runs for this deadline. It calls none of the user's code. */
    public void timedOut(long deadline, long now) {
        long lateness = Math.max(0, now - deadline);
        histogram.record(lateness);
        totalLateness = Math.min(totalLateness + lateness, Long.MAX_VALUE - LoopClock.NEVER);
        maxLateness = Math.max(maxLateness, lateness);
        if (recording != null) {
            recording.noteLateness(lateness);
        }
    }

    public void beginCallback(Object eventOrTask) {
        callbacks++;
        if (tracking) {
            current = eventOrTask;
            if (recording != null) {
                recording.beginCallback(eventOrTask);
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

    /** A number that changes as long as the loop gets any further. Any thread may ask. */
    public long progress() {
        VarHandle.acquireFence();
        return turns + callbacks;
    }

    /** Takes a snapshot, on any thread. From now on lateness is measured exactly. */
    public Statistics snapshot(long backlog, long wakeUps) {
        latenessAskedFor = true;
        VarHandle.acquireFence(); // The counters are plain fields, and a caller who polls must not get old reads again.
        return new Snapshot(
                pending.timers,
                pending.channels,
                pending.signals,
                pending.hooks,
                backlog,
                turns,
                wakeUps,
                callbacks,
                busy.total(clock),
                idle.total(clock),
                histogram.copy(),
                Duration.ofNanos(totalLateness),
                Duration.ofNanos(maxLateness));
    }
}
