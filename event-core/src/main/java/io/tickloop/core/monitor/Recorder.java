package io.tickloop.core.monitor;

import io.tickloop.core.support.Text;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Writes Flight Recorder events. It is the only class that needs {@code jdk.jfr}, and is not loaded without it. */
final class Recorder {
    private static final long LATE = TimeUnit.MILLISECONDS.toNanos(10);

    private final String baseName;
    private @Nullable SlowCallback running;
    private long nextLateness;

    Recorder(String baseName) {
        this.baseName = baseName;
    }

    /** Touches no event class before the recorder exists, since that alone would take long to start it. */
    boolean isOn() {
        return FlightRecorder.isInitialized() && (SlowCallback.TYPE.isEnabled() || LateTimer.TYPE.isEnabled());
    }

    void noteLateness(long lateness) {
        nextLateness = lateness;
    }

    void beginCallback(Object eventOrTask) {
        timedOut(eventOrTask, nextLateness);
        nextLateness = 0;
        try {
            running = new SlowCallback();
            running.begin();
        } catch (OutOfMemoryError ignored) {
            // Here and below, the callback matters more than its record.
        }
    }

    void endCallback(Object eventOrTask) {
        SlowCallback finished = running;
        running = null;
        if (finished == null) {
            return;
        }
        try {
            finished.end();
            if (finished.shouldCommit()) {
                finished.base = baseName;
                finished.callback = Text.describe(eventOrTask);
                finished.commit();
            }
        } catch (OutOfMemoryError ignored) {
            // As above.
        }
    }

    private void timedOut(Object event, long lateness) {
        if (lateness < LATE) {
            return;
        }
        try {
            var late = new LateTimer();
            late.base = baseName;
            late.timer = event.toString();
            late.lateness = lateness;
            late.commit();
        } catch (OutOfMemoryError ignored) {
            // As above.
        }
    }

    @Name("io.tickloop.SlowCallback")
    @Label("Slow Callback")
    @Description("A callback or a task that held up its event loop")
    @Category("Tickloop")
    @Threshold("10 ms")
    @StackTrace(false)
    static final class SlowCallback extends Event {
        static final EventType TYPE = EventType.getEventType(SlowCallback.class);

        @Label("Base")
        String base = "";

        @Label("Callback")
        String callback = "";
    }

    @Name("io.tickloop.LateTimer")
    @Label("Late Timer")
    @Description("A timeout whose callback began 10 ms or more after its deadline")
    @Category("Tickloop")
    @StackTrace(false)
    static final class LateTimer extends Event {
        static final EventType TYPE = EventType.getEventType(LateTimer.class);

        @Label("Base")
        String base = "";

        @Label("Timer")
        String timer = "";

        @Label("Lateness")
        @Timespan
        long lateness;
    }
}
