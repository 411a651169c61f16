package io.tickloop.net.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tickloop.net.socket.Daemons;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Where the tasks of TLS handshakes run by default. It is thread-safe, and its threads end when idle.
 *
 * <p>Most tasks only compute, so more threads than processors would merely take time from the loops. But a trust
 * manager or a key manager may block. So while there is work, a watchdog adds one thread for each task that has run for
 * long, up to a bound, and takes it away again afterwards.
 */
final class HandshakePool implements Executor {
    private static final int USUAL_THREADS = Runtime.getRuntime().availableProcessors();
    private static final int EXTRA_THREADS = 32;
    private static final long LONG_TASK_MILLIS = 50;
    private static final long IDLE_SECONDS = 10;

    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            USUAL_THREADS,
            USUAL_THREADS,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("tickloop-tls"));
    private final ScheduledThreadPoolExecutor watchdog =
            new ScheduledThreadPoolExecutor(1, Daemons.named("tickloop-tls-watchdog"));

    /** When each busy worker began its task. */
    private final Map<Thread, Long> busySince = new ConcurrentHashMap<>();

    private final AtomicBoolean checkScheduled = new AtomicBoolean();

    HandshakePool() {
        workers.allowCoreThreadTimeOut(true);
        watchdog.setKeepAliveTime(IDLE_SECONDS, SECONDS);
        watchdog.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable task) {
        workers.execute(() -> {
            busySince.put(Thread.currentThread(), System.nanoTime());
            try {
                task.run();
            } finally {
                busySince.remove(Thread.currentThread());
            }
        });
        scheduleCheck();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If a check fails, the next task schedules another.
    private void scheduleCheck() {
        if (checkScheduled.compareAndSet(false, true)) {
            watchdog.schedule(this::check, LONG_TASK_MILLIS, MILLISECONDS);
        }
    }

    private void check() {
        // Cleared before the queue is looked at, so that each queued task is seen here or schedules a check itself.
        checkScheduled.set(false);
        long longAgo = System.nanoTime() - MILLISECONDS.toNanos(LONG_TASK_MILLIS);
        long stuck =
                busySince.values().stream().filter(since -> since - longAgo < 0).count();
        resize(USUAL_THREADS + (int) Math.min(stuck, EXTRA_THREADS));
        if (stuck > 0 || !workers.getQueue().isEmpty()) {
            scheduleCheck();
        }
    }

    /** The core size must never be above the maximum. */
    private void resize(int threads) {
        if (threads > workers.getCorePoolSize()) {
            workers.setMaximumPoolSize(threads);
            workers.setCorePoolSize(threads);
        } else if (threads < workers.getCorePoolSize()) {
            workers.setCorePoolSize(threads);
            workers.setMaximumPoolSize(threads);
        }
    }
}
