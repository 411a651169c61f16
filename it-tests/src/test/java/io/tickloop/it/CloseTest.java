package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CloseTest extends OnEveryBackend {
    @Test
    void withNoLoopTheCallerRunsTheTasksAndEventsAreDropped() throws IOException {
        EventBase base = open(virtualTime());
        Event timer = base.schedule(Duration.ZERO, () -> note("timer"));
        IoEvent reader = base.newIo(readyPipe().source(), READ, noting("reader"));
        reader.add();
        reader.activate();
        Thread caller = Thread.currentThread();
        base.execute(() -> note("task on caller " + Thread.currentThread().equals(caller)));
        base.close();
        base.close();
        assertTrace("0 task on caller true");
        assertFalse(timer.isPending() || reader.isPending() || timer.cancel());
        assertEquals(Duration.ZERO, timer.remaining());
    }

    @Test
    void fromACallbackItEndsTheBatchButRunsTheTasks() {
        EventBase base = open(virtualTime());
        base.execute(() -> {
            base.close();
            note("closer returns");
        });
        base.newTimer(noting("event")).activate();
        base.execute(() -> note("task"));
        assertEquals(RunResult.CLOSED, base.run());
        assertTrace("0 closer returns", "0 task");
    }

    @Test
    void itWaitsForTheLoopWhateverInterruptsCome() throws Exception {
        EventBase base = open(realTime()).start();
        CountDownLatch release = block(base);
        base.execute(() -> note("task"));
        Thread closer = Thread.ofPlatform().start(() -> {
            Thread.currentThread().interrupt();
            base.close();
            note("closed, interrupted " + Thread.interrupted());
        });
        awaitTrue(() -> closer.getState() == Thread.State.WAITING);
        release.countDown();
        closer.join();
        assertTrace("0 task", "0 closed, interrupted true");
    }

    @Test
    void twoLoopsCanCloseEachOther() throws Exception {
        EventBase first = open(realTime()).start();
        EventBase second = open(realTime()).start();
        var bothInCallbacks = new CyclicBarrier(2);
        var other = inBackground(() -> onLoop(first, () -> closeAfter(bothInCallbacks, second)));
        assertTrue(onLoop(second, () -> closeAfter(bothInCallbacks, first)) && other.get());
    }

    private static boolean closeAfter(CyclicBarrier barrier, EventBase base) throws Exception {
        barrier.await();
        base.close();
        return base.isClosed();
    }

    @Test
    void aRacingTaskIsRefusedOrRunOnce() throws Exception {
        for (int round = 0; round < 100; round++) {
            EventBase base = realTime().build();
            if (round % 2 == 0) {
                base.start();
            }
            var ran = new AtomicInteger();
            var begun = new CountDownLatch(2);
            Callable<Integer> producer = () -> {
                begun.countDown();
                int accepted = 0;
                try {
                    for (; accepted < 20_000; accepted++) {
                        base.schedule(Duration.ZERO, () -> {});
                        base.execute(ran::incrementAndGet);
                    }
                } catch (RejectedExecutionException refusal) {
                    assertContains(refusal.getMessage(), "is closed");
                }
                return accepted;
            };
            var first = inBackground(producer);
            var second = inBackground(producer);
            begun.await();
            base.close();
            assertEquals(first.get() + second.get(), ran.get());
        }
    }

    @Test
    void aClosedBaseRefusesWork() throws IOException {
        EventBase base = open(virtualTime().name("gone"));
        Event timer = base.newTimer(noting("t"));
        Pipe pipe = pipe();
        base.close();
        assertRefused(RejectedExecutionException.class, () -> base.execute(() -> {}), "\"gone\" is closed");
        assertRefused(RejectedExecutionException.class, () -> base.schedule(ms(1), () -> {}), "is closed");
        for (Executable call : List.<Executable>of(
                () -> timer.add(ms(1)),
                timer::activate,
                () -> base.newTimer(noting("t")),
                () -> base.newIo(pipe.source(), READ, noting("r")),
                base::run,
                base::start)) {
            assertRefused(IllegalStateException.class, call, "is closed", "create a new one");
        }
        base.exit();
        base.breakLoop();
    }

    @Test
    void anEventThatOutlivesItsBaseKeepsNoOtherAlive() throws InterruptedException {
        EventBase base = open(virtualTime());
        Event survivor = base.schedule(ms(1), () -> {});
        var other = new WeakReference<>(base.schedule(ms(2), () -> {}));
        base.runNonBlocking();
        base.close();
        awaitTrue(() -> {
            System.gc();
            return other.refersTo(null);
        });
        assertFalse(survivor.isPending());
    }
}
