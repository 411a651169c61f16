package io.tickloop.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.OnEveryBackend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The threads that Tickloop starts, and the workers that it is given. */
class OwnThreadsTest extends OnEveryBackend {
    private static <T> T withLoader(ClassLoader loader, Callable<T> work) throws Exception {
        return inBackground(() -> {
                    Thread.currentThread().setContextClassLoader(loader);
                    return work.call();
                })
                .get();
    }

    @Test
    void eachHasTheContextClassLoaderOfWhoeverStartedOrBuiltIt() throws Exception {
        var loader = new ClassLoader() {};
        Callable<ClassLoader> seen = () -> Thread.currentThread().getContextClassLoader();
        EventBase base = open(realTime());

        withLoader(loader, base::start);
        EventBaseGroup group = closeLater(withLoader(loader, () -> realTime().buildGroup(1)));
        ScheduledExecutorService executor = closeLater(withLoader(loader, realTime()::buildScheduledExecutor));

        assertSame(loader, onLoop(base, seen));
        assertSame(loader, onLoop(group.next(), seen));
        assertSame(loader, executor.submit(seen).get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"execute", "schedule", "periodic", "of"})
    void anExecutorsThreadStartsWithItsFirstUse(String use) throws Exception {
        List<Thread> threads = new ArrayList<>();
        ScheduledExecutorService executor = realTime()
                .threadFactory(task -> {
                    threads.add(new Thread(task));
                    return threads.getLast();
                })
                .buildScheduledExecutor();
        closeLater(executor::shutdownNow);
        assertTrue(threads.stream().noneMatch(Thread::isAlive));

        switch (use) {
            case "execute" -> executor.execute(() -> {});
            case "schedule" -> assertNotNull(executor.schedule(() -> {}, 1, TimeUnit.HOURS));
            case "periodic" -> assertNotNull(executor.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS));
            default -> assertFalse(EventBase.of(executor).isClosed());
        }

        assertEquals(List.of(true), threads.stream().map(Thread::isAlive).toList());
    }

    @Test
    void anExecutorThatWasNeverUsedTerminates() throws Exception {
        ScheduledExecutorService executor = realTime().buildScheduledExecutor();

        executor.shutdown();

        assertTrue(executor.awaitTermination(30, TimeUnit.SECONDS));
        assertTrue(EventBase.of(executor).isClosed());
    }

    static final class BuildsAndReturns {
        private BuildsAndReturns() {}

        public static void main(String[] arguments) {
            System.out.println(EventBase.builder().backend(arguments[0]).buildScheduledExecutor());
        }
    }

    @Test
    void andItDoesNotKeepTheJvmAlive() throws Exception {
        ChildJvm child = closeLater(
                new ChildJvm(ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), BuildsAndReturns.class, backend())));

        assertTrue(child.finish(0).getLast().startsWith("executor of"));
    }

    @Test
    void aPeriodicTaskFailsWithOneReportOnceItsWorkersAreShutDown() {
        EventBase base = open(virtualTime());
        ExecutorService workers = Executors.newSingleThreadExecutor();
        Future<?> periodic =
                base.asScheduledExecutor(workers).scheduleAtFixedRate(() -> {}, 10, 10, TimeUnit.MILLISECONDS);
        workers.shutdown();

        assertEquals(RunResult.NOTHING_PENDING, base.run());
        base.close();

        assertEquals(List.of(periodic.exceptionNow()), takeErrors());
        assertInstanceOf(RejectedExecutionException.class, periodic.exceptionNow());
    }

    @Test
    void otherRefusalsAreSummedUpEachMinuteAndAtTheClose() {
        EventBase base = open(virtualTime());
        Executor full = task -> {
            throw new RejectedExecutionException("full");
        };
        Future<?> periodic =
                base.asScheduledExecutor(full).scheduleAtFixedRate(() -> {}, 70, 70, TimeUnit.MILLISECONDS);
        base.exitAfter(Duration.ofSeconds(70));

        base.run();
        assertFalse(periodic.isDone());
        base.close();

        assertEquals(
                List.of(
                        "full",
                        "The workers have refused 857 more runs within a minute",
                        "The workers have refused 142 more runs within a minute"),
                takeErrors().stream().map(Throwable::getMessage).toList());
    }
}
