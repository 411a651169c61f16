package io.tickloop.stress.soak;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/**
 * The rare work for which a producer takes the loop's lock, and empties the other producers' lanes in the loop's place:
 * the shutdown of a short-lived executor, and a dump.
 */
final class Visit {
    private static final int TASKS = 16;
    private static final long LONGEST_DELAY = TimeUnit.MILLISECONDS.toNanos(1);

    private Visit() {}

    static void pay(EventBase base, RandomGenerator random) throws InterruptedException {
        if (random.nextInt(4) == 0) {
            dump(base);
        } else {
            shutDownAnExecutor(base, random);
        }
    }

    private static void dump(EventBase base) {
        Event far = base.schedule(1, TimeUnit.HOURS, () -> {});
        String dump = base.dump();
        if (!dump.startsWith(base.toString()) || !far.cancel()) {
            throw new AssertionError("A dump is not of its base, or has ended a timer: " + dump);
        }
    }

    /** Each task runs or is handed back, and all of that is over at the termination. */
    @SuppressWarnings("FutureReturnValueIgnored") // The runs are counted.
    private static void shutDownAnExecutor(EventBase base, RandomGenerator random) throws InterruptedException {
        ScheduledExecutorService executor = base.asScheduledExecutor();
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        for (int i = 0; i < TASKS; i++) {
            if (random.nextBoolean()) {
                executor.execute(task);
            } else {
                executor.schedule(task, random.nextLong(LONGEST_DELAY), TimeUnit.NANOSECONDS);
            }
        }
        int handedBack = random.nextBoolean() ? executor.shutdownNow().size() : 0;
        executor.shutdown();
        if (!executor.awaitTermination(Audit.PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new AssertionError("Lost: a short-lived executor does not terminate");
        }
        if (runs.get() + handedBack != TASKS) {
            throw new AssertionError(
                    "Of " + TASKS + " tasks, " + runs + " ran and " + handedBack + " were handed back");
        }
    }
}
