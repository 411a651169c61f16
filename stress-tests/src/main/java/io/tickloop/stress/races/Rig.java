package io.tickloop.stress.races;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.timer.heap.TimerHeap;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The base of one sample, on virtual time, and a trace of the seconds at which its callbacks ran. */
final class Rig {
    /** Looked up once, since {@link EventBase#builder} would take longer than the rest of a sample. */
    private static final Supplier<EventBase.Builder> BUILDERS =
            ServiceLoader.load(EventBase.Builder.class).stream().findFirst().orElseThrow();

    final StartLine start = new StartLine();
    final VirtualBackend backend = new VirtualBackend();
    final EventBase base;

    private final List<Object> trace = new ArrayList<>();

    Rig() {
        base = BUILDERS.get()
                .name("race")
                .backend(backend)
                .clock(backend)
                .timerQueue(TimerHeap::new)
                .errorHandler((event, error) -> trace.add(error.getMessage()))
                .build();
    }

    static long second(long second) {
        return TimeUnit.SECONDS.toNanos(second);
    }

    /** Picks the variant of a sample. Variants share a test because each test costs a JVM of its own. */
    static <T> T anyOf(T[] variants) {
        return variants[ThreadLocalRandom.current().nextInt(variants.length)];
    }

    /** Adds the time to the trace. */
    void note() {
        trace.add(TimeUnit.NANOSECONDS.toSeconds(backend.nanoTime()));
    }

    Event newTimer() {
        return base.newTimer((event, ready) -> note());
    }

    /** Has the loop take in what was added, and then moves the clock without letting it see that. */
    void skipTo(long second) {
        base.runNonBlocking();
        backend.setTime(second(second));
    }

    /** Runs the loop now and at each second up to the given one, and returns the result of the last run. */
    RunResult runThrough(long lastSecond) {
        RunResult result = base.runNonBlocking();
        while (backend.nanoTime() < second(lastSecond)) {
            backend.setTime(backend.nanoTime() + second(1));
            result = base.runNonBlocking();
        }
        return result;
    }

    /** The trace, such as "at 1 3", or "never". */
    String trace() {
        var text = new StringBuilder(trace.isEmpty() ? "never" : "at");
        trace.forEach(entry -> text.append(' ').append(entry));
        return text.toString();
    }
}
