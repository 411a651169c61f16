package io.tickloop.core.monitor;

import io.tickloop.Stall;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.Text;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Looks at a loop a few times in each threshold, from a thread of its own, to see whether one callback is still on. */
public final class StallDetector implements Runnable {
    private static final int LOOKS_PER_THRESHOLD = 4;
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Monitor monitor;
    private final Supplier<@Nullable Thread> loopThread;
    private final long threshold;
    private final Consumer<? super Stall> listener;

    /** The number of the callback last seen running, and when it was first seen. */
    private long seen;

    private long seenAt;
    private boolean reported;
    private volatile boolean stopped;

    private StallDetector(
            Monitor monitor, Supplier<@Nullable Thread> loopThread, long threshold, Consumer<? super Stall> listener) {
        this.monitor = monitor;
        this.loopThread = loopThread;
        this.threshold = threshold;
        this.listener = listener;
    }

    /** Starts the thread, and returns what stops it. */
    public static Runnable start(
            String name,
            Monitor monitor,
            Supplier<@Nullable Thread> loopThread,
            long threshold,
            Consumer<? super Stall> listener) {
        var detector = new StallDetector(monitor, loopThread, threshold, listener);
        var thread = new Thread(null, detector, name + "-stall-detector", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
        Runnable stop = () -> {
            detector.stopped = true;
            LockSupport.unpark(thread);
        };
        thread.start();
        return stop;
    }

    public static void log(Stall stall) {
        Logger log = Errors.log();
        if (log.isWarnEnabled()) {
            log.warn("{}", stall);
        } else {
            System.err.println(stall);
        }
    }

    @Override
    public void run() {
        while (!stopped) {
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
        Object current = monitor.current;
        long number = monitor.callbacks;
        Thread thread = loopThread.get();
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
            if (monitor.current != null && monitor.callbacks == number) {
                listener.accept(new Stall(
                        Text.escape(thread.getName()), Text.describe(current), Duration.ofNanos(now - seenAt), stack));
            }
        }
    }
}
