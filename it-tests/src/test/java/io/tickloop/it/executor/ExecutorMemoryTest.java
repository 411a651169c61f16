package io.tickloop.it.executor;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the heap of a child JVM, where no other test allocates. */
class ExecutorMemoryTest {
    @Tag("long")
    @Test
    void aSpikeOfTasksIsGivenBack() throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(
                List.of("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1"),
                Spike.class))) {
            assertEquals(
                    List.of("ran 1000000, given back true", "cancelled 1000000, given back true"), child.finish(0));
        }
    }

    @Test
    void aShutdownNowThatRunsOutOfMemoryLosesNoTask() throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(List.of("-Xmx16m", "-XX:+UseSerialGC"), Shortage.class))) {
            assertEquals(List.of("returned false, then 50000, terminated true"), child.finish(0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "interrupt"})
    void aStepThatFailsForTheFirstFutureOfAProcessCanBeRepeated(String step) throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(List.of("-Xmx16m", "-XX:+UseSerialGC"), First.class, step))) {
            assertEquals(List.of("done true, terminated true"), child.finish(0));
        }
    }

    @Tag("long")
    @Test
    void aTaskIsSmallAndALongOneAmongShortOnesKeepsNothingElseAlive() throws Exception {
        try (var child = new ChildJvm(ChildJvm.command(
                List.of("-Xms256m", "-Xmx256m", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1"),
                Footprint.class))) {
            List<String> bytes = child.finish(0);
            assertTrue(Long.parseLong(bytes.get(0)) <= 80, "bytes for each of many tasks: " + bytes.get(0));
            assertTrue(Long.parseLong(bytes.get(1)) <= 130, "bytes for a long task among short ones: " + bytes.get(1));
        }
    }

    static final class Footprint {
        private Footprint() {}

        public static void main(String[] arguments) throws Exception {
            System.out.println(bytesForEach(500_000, 0));
            System.out.println(bytesForEach(20_000, 127));
        }

        /** It measures a second lot, since the first also pays for the buckets of the timer queue. */
        private static long bytesForEach(int longTasks, int shortOnesBetween) throws Exception {
            ScheduledExecutorService executor =
                    EventBase.builder().submissionLimit(Integer.MAX_VALUE).buildScheduledExecutor();
            long before = usedAfterAdding(executor, longTasks, shortOnesBetween);
            long used = usedAfterAdding(executor, longTasks, shortOnesBetween) - before;
            executor.shutdownNow();
            executor.close();
            return used / longTasks;
        }

        @SuppressWarnings("FutureReturnValueIgnored")
        private static long usedAfterAdding(ScheduledExecutorService executor, int longTasks, int shortOnesBetween)
                throws Exception {
            Runnable nothing = () -> {};
            for (int i = 0; i < longTasks; i++) {
                executor.schedule(nothing, 1, HOURS);
                for (int between = 0; between < shortOnesBetween; between++) {
                    executor.execute(nothing);
                }
            }
            executor.submit(nothing).get();
            return Spike.usedHeap(executor);
        }
    }

    static final class First {
        private First() {}

        @SuppressWarnings("FutureReturnValueIgnored")
        public static void main(String[] arguments) throws Exception {
            EventBase base = EventBase.create();
            ScheduledExecutorService executor = base.asScheduledExecutor();
            var entered = new Semaphore(0);
            Runnable step = base::close;
            Future<?> future;
            if (arguments[0].equals("run")) {
                future = executor.submit(() -> {});
            } else {
                future = executor.submit(() -> {
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.parkNanos(1000);
                        entered.release();
                    }
                });
                step = () -> future.cancel(true);
                base.start();
                entered.acquire();
            }
            if (!HeapFiller.whileFull(step)) {
                step.run();
            }
            executor.shutdown();
            System.out.println("done " + future.isDone() + ", terminated " + executor.awaitTermination(10, SECONDS));
            System.exit(0);
        }
    }

    static final class Shortage {
        private Shortage() {}

        public static void main(String[] arguments) {
            try (EventBase base = EventBase.create()) {
                ScheduledExecutorService earlier = base.asScheduledExecutor();
                earlier.execute(() -> {});
                earlier.shutdownNow();
                ScheduledExecutorService executor = base.asScheduledExecutor();
                for (int i = 0; i < 50_000; i++) {
                    executor.execute(() -> {});
                }
                // Enough to begin the list, and too little to finish it.
                var spare = new AtomicReference<>(new byte[50_000]);
                boolean returned = HeapFiller.whileFull(() -> {
                    spare.set(null);
                    executor.shutdownNow();
                });
                System.out.println("returned " + returned + ", then "
                        + executor.shutdownNow().size() + ", terminated " + executor.isTerminated());
            }
        }
    }

    static final class Spike {
        private static final int TASKS = 1_000_000;

        /** Less than one reference for each task. */
        private static final long ALLOWANCE = 2L * TASKS;

        private Spike() {}

        public static void main(String[] arguments) throws Exception {
            try (ScheduledExecutorService executor =
                    EventBase.builder().submissionLimit(4 * TASKS).buildScheduledExecutor()) {
                long before = usedHeap(executor);
                System.out.println("ran " + run(executor) + ", given back " + shrinksTo(before, executor));
                System.out.println("cancelled " + cancel(executor) + ", given back " + shrinksTo(before, executor));
            }
        }

        private static int run(ScheduledExecutorService executor) throws Exception {
            var release = new Semaphore(0);
            var ran = new AtomicInteger();
            Runnable task = ran::incrementAndGet;
            executor.execute(release::acquireUninterruptibly);
            for (int i = 0; i < TASKS; i++) {
                executor.execute(task);
            }
            release.release();
            return executor.submit(ran::get).get();
        }

        private static long cancel(ScheduledExecutorService executor) {
            List<Future<?>> futures = new ArrayList<>();
            for (int i = 0; i < TASKS; i++) {
                futures.add(executor.schedule(() -> {}, 1, HOURS));
            }
            return futures.stream().filter(future -> future.cancel(false)).count();
        }

        private static boolean shrinksTo(long before, ScheduledExecutorService executor) throws Exception {
            long start = System.nanoTime();
            while (usedHeap(executor) > before + ALLOWANCE) {
                if (System.nanoTime() - start > SECONDS.toNanos(15)) {
                    return false;
                }
            }
            return true;
        }

        private static long usedHeap(ScheduledExecutorService executor) throws Exception {
            executor.schedule(() -> {}, 1, MILLISECONDS).get();
            System.gc();
            return ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getCollectionUsage() != null)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
        }
    }
}
