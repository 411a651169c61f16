package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.Settings;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a throwaway base through its life, once for each process. The first time that code runs, the JVM loads classes
 * and links call sites, and that needs heap and a deep stack. It must not be left to the moment at which a call is half
 * done, or a base has to close, and the heap is full.
 */
final class Rehearsal {
    private static boolean done;

    private Rehearsal() {}

    static synchronized void ensureDone() {
        if (!done) {
            rehearse();
            done = true;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void rehearse() {
        var settings = new Settings();
        settings.flightRecorder = false;
        settings.errorHandler = (event, error) -> {};
        var stubs = new Stubs();
        var base = LoopBase.open("rehearsal", settings, new OpenBackend(stubs, "", Set.of(), ""), () -> stubs);
        ScheduledExecutorService executor = base.asScheduledExecutor();
        Event timer = base.newTimer((event, ready) -> {
            throw new IOException("rehearsed");
        });
        Runnable calls = () -> {
            timer.add(1, TimeUnit.DAYS);
            timer.cancel();
            timer.activate();
            timer.activate();
            executor.execute(() -> {});
            executor.submit(() -> {});
            executor.schedule(() -> {}, 1, TimeUnit.DAYS).cancel(true);
            executor.schedule(() -> {}, 1, TimeUnit.DAYS);
        };
        calls.run();
        base.execute(calls);
        base.exit();
        base.run();
        base.close();
        Latch.rehearse();
    }

    /** A backend that has nothing to report, and a timer queue that keeps nothing. */
    private static final class Stubs implements Backend, TimerQueue<TimerNode> {
        @Override
        public void watch(Watch watch) {}

        @Override
        public void unwatch(Watch watch) {}

        @Override
        public void await(long timeoutNanos, Sink sink) {}

        @Override
        public void wake() {}

        @Override
        public void close() {}

        @Override
        public void add(TimerNode node, long deadline, long order) {}

        @Override
        public boolean remove(TimerNode node) {
            return false;
        }

        @Override
        public @Nullable TimerNode poll(long now) {
            return null;
        }

        @Override
        public long nextDeadline() {
            return NEVER;
        }

        @Override
        public int size() {
            return 0;
        }

        @Override
        public void forEach(Consumer<? super TimerNode> action) {}
    }
}
