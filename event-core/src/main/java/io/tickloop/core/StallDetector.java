package io.tickloop.core;

import io.tickloop.Stall;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;

/** Looks at a loop a few times in each threshold, from a thread of its own, to see whether one callback is still on. */
final class StallDetector implements Runnable {
    private static final int LOOKS_PER_THRESHOLD = 4;
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Loop loop;
    private final long threshold;
    private final Consumer<? super Stall> listener;

    /** The number of the callback last seen running, and when it was first seen. */
    private long seen;

    private long seenAt;
    private boolean reported;

    private StallDetector(Loop loop, long threshold, Consumer<? super Stall> listener) {
        this.loop = loop;
        this.threshold = threshold;
        this.listener = listener;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Unparking cannot fail.
    static void start(Loop loop, long threshold, Consumer<? super Stall> listener) {
        var thread = new Thread(new StallDetector(loop, threshold, listener), loop.name + "-stall-detector");
        thread.setDaemon(true);
        thread.start();
        loop.lifecycle.closed.thenRun(() -> LockSupport.unpark(thread));
    }

    static void log(Stall stall) {
        Logger log = Errors.log();
        if (log.isWarnEnabled()) {
            log.warn("{}", stall);
        } else {
            System.err.println(stall);
        }
    }

    @Override
    public void run() {
        while (!loop.lifecycle.closed.isDone()) {
            LockSupport.parkNanos(this, Math.max(SHORTEST_PAUSE, threshold / LOOKS_PER_THRESHOLD));
            Thread.interrupted(); // With the flag set, parking would spin.
            try {
                look();
            } catch (Throwable fromListener) {
                Errors.uncaught(fromListener);
            }
        }
    }

    private void look() {
        Object current = loop.monitor.current;
        long number = loop.monitor.callbacks;
        Thread thread = loop.lifecycle.loopThread();
        long now = System.nanoTime();
        if (current == null || thread == null) {
            return;
        }
        if (number != seen) {
            seen = number;
            seenAt = now;
            reported = false;
        } else if (!reported && now - seenAt >= threshold) {
            List<StackTraceElement> stack = List.of(thread.getStackTrace());
            reported = true;
            if (loop.monitor.current != null && loop.monitor.callbacks == number) {
                listener.accept(new Stall(
                        Text.escape(thread.getName()),
                        Monitor.describe(current),
                        Duration.ofNanos(now - seenAt),
                        stack));
            }
        }
    }
}
