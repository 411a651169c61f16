package io.tickloop.stress.races;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.MonotonicClock;
import io.tickloop.RunResult;
import io.tickloop.timer.heap.TimerHeap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The base of one sample, on virtual time, and a trace of the seconds at which its callbacks ran. */
final class Rig {
    /** Looked up once, since {@link EventBase#builder} would take longer than the rest of a sample. */
    private static final Supplier<EventBase.Builder> BUILDERS =
            ServiceLoader.load(EventBase.Builder.class).stream().findFirst().orElseThrow();

    /** All samples can share it, since no virtual backend touches it. */
    private static final SelectableChannel CHANNEL = openChannel();

    /** How many entries a new lane holds. */
    private static final int FULL_LANE = 1023;

    static final int URGENT = 0;
    static final int LEISURELY = 2;

    final StartLine start = new StartLine();
    final VirtualBackend backend = new VirtualBackend();
    final EventBase base;

    private final List<Object> trace = new ArrayList<>();

    Rig() {
        this(EventBase.Builder::clock);
    }

    /** Takes what sets the base apart, which is given the virtual clock. */
    Rig(BiConsumer<EventBase.Builder, MonotonicClock> options) {
        EventBase.Builder builder = BUILDERS.get()
                .name("race")
                .priorities(LEISURELY + 1)
                .backend(backend)
                .timerQueue(TimerHeap::new)
                .errorHandler((event, error) -> trace.add(error.getMessage()));
        options.accept(builder, backend);
        base = builder.build();
    }

    private static SelectableChannel openChannel() {
        try {
            return DatagramChannel.open().configureBlocking(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    /** Adds a word to the trace, where the order matters more than the time. */
    void note(String word) {
        trace.add(word);
    }

    /** Clears an interrupt of this thread, and adds it to the trace. */
    void noteAnyInterrupt() {
        if (Thread.interrupted()) {
            note("interrupted");
        }
    }

    Event newTimer(String name) {
        return base.newTimer((event, ready) -> note(name));
    }

    Event newTimer() {
        return base.newTimer((event, ready) -> note());
    }

    /** A one-shot event of the one channel that the backend can watch. */
    IoEvent newReader(String name) {
        return base.newIo(CHANNEL, Interest.READ, (event, ready) -> note(name));
    }

    /** Fills the first chunk of a lane with this offer, so that the next one has to grow it. */
    static void fillLane(Runnable offer) {
        for (int i = 0; i < FULL_LANE; i++) {
            offer.run();
        }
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
