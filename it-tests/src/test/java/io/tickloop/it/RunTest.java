package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime().priorities(3));
    }

    @Test
    void eachFormOfRunSaysWhyItReturned() {
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(RunResult.NOTHING_PENDING, base.runOnce());
        assertEquals(RunResult.NOTHING_PENDING, base.runNonBlocking());
        base.schedule(ms(1), () -> {});
        base.schedule(ms(2), base::breakLoop);
        base.exitAfter(ms(3));
        base.schedule(ms(4), base::close);
        assertEquals(RunResult.MORE_PENDING, base.runNonBlocking());
        assertEquals(RunResult.MORE_PENDING, base.runOnce());
        assertEquals(RunResult.BROKEN, base.run());
        assertEquals(RunResult.EXITED, base.run());
        assertEquals(RunResult.CLOSED, base.runUntilStopped());
    }

    @Test
    void aTaskIsAnActivationAtTheDefaultPriority() {
        Event middle = base.newTimer(noting("middle"));
        middle.add(ms(1000));
        base.newTimer(noting("low")).priority(2).activate();
        base.execute(() -> note("first task"));
        middle.activate();
        base.execute(() -> note("second task"));
        middle.activate();
        base.newTimer(noting("high")).priority(0).activate();
        base.run();
        assertTrace("0 high [manual]", "0 first task", "0 middle [manual]", "0 second task", "0 low [manual]");
    }

    @Test
    void cancellingAndActivatingAgainGoesToTheBack() throws Exception {
        Event event = base.newTimer(noting("e"));
        Runnable calls = () -> {
            event.activate();
            event.cancel();
            base.execute(() -> note("task"));
            event.activate();
        };
        calls.run();
        base.run();
        base.execute(calls);
        base.run();
        base.newTimer((self, ready) -> {
                    event.activate();
                    onAnotherThread(calls);
                })
                .activate();
        base.run();
        assertEquals(
                Collections.nCopies(3, List.of("0 task", "0 e [manual]")).stream()
                        .flatMap(List::stream)
                        .toList(),
                trace);
    }

    @Test
    void manyCancelledActivationsLeaveTheRestInOrder() {
        List<Event> events = IntStream.range(0, 100)
                .mapToObj(index -> base.newTimer((event, ready) -> trace.add("" + index)))
                .toList();
        List<Integer> expected = new ArrayList<>();
        base.execute(() -> {
            var random = new Random(3);
            for (int step = 0; step < 10_000; step++) {
                Integer index = random.nextInt(events.size());
                if (expected.remove(/* element */ index)) {
                    events.get(index).cancel();
                } else {
                    events.get(index).activate();
                    expected.add(index);
                }
            }
        });
        base.run();
        assertEquals(expected.stream().map(String::valueOf).toList(), trace);
    }

    @Test
    void tasksSubmittedBeforeAnExitStillRun() {
        var ran = new AtomicInteger();
        Runnable submitAndExit = () -> {
            IntStream.range(0, 20_000).forEach(index -> base.execute(() -> assertEquals(index, ran.getAndIncrement())));
            base.exit();
        };
        Event left = base.newTimer(noting("left")).priority(2);
        left.activate();
        submitAndExit.run();
        assertEquals(RunResult.EXITED, base.run());
        assertEquals(20_000, ran.getAndSet(0));

        base.newTimer((event, ready) -> submitAndExit.run()).priority(0).activate();
        assertEquals(RunResult.EXITED, base.run());
        assertEquals(20_000, ran.get());
        assertTrue(left.isPending());
    }

    @Test
    void anExitBeforeTheRunEndsOnlyTheNextRun() {
        base.schedule(ms(10), () -> note("timer"));
        base.exit();
        assertEquals(RunResult.EXITED, base.run());
        note("returned");
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 returned", "10 timer");
    }

    @Test
    void aSecondOrNestedRunFailsAtOnce() {
        base.newTimer((event, ready) -> {
                    assertRefused(IllegalStateException.class, base::runOnce, "A callback cannot run");
                    onAnotherThread(() -> assertRefused(IllegalStateException.class, base::run, "already running"));
                    onAnotherThread(() -> assertRefused(IllegalStateException.class, base::start, "already running"));
                    note("checked");
                })
                .activate();
        base.run();
        assertTrace("0 checked");
    }

    @Test
    void aStartedBaseHasANamedThreadAndClosesWhenItsLoopEnds() throws Exception {
        EventBase started =
                inBackground(() -> open(realTime().name("my-loop")).start()).get();
        Thread thread = onLoop(started, Thread::currentThread);
        assertEquals("my-loop", thread.getName());
        assertFalse(thread.isDaemon());
        assertTrue(onLoop(started, started::isLoopThread));
        assertFalse(started.isLoopThread());
        started.exit();
        thread.join();
        assertTrue(started.isClosed());
    }

    @Test
    void anInterruptEndsTheRunAndStaysSet() throws Exception {
        var backend = new CountingBackend();
        EventBase real = open(realTime().wrapBackend(backend::around));
        Pipe pipe = pipe();
        real.newIo(pipe.source(), READ, noting("reader")).add();
        Thread runner = Thread.currentThread();
        var interrupter = inBackground(() -> {
            backend.sleeps.acquire();
            runner.interrupt();
            return true;
        });
        assertEquals(RunResult.INTERRUPTED, real.run());
        assertEquals(RunResult.INTERRUPTED, real.run());
        assertTrue(Thread.interrupted());
        assertTrue(interrupter.get());
        send(pipe.sink());
        real.run();
        assertTrace("0 reader [read]");
    }

    @Test
    void aStartedLoopClearsAnInterruptAndGoesOn() throws Exception {
        var backend = new CountingBackend();
        EventBase started = open(realTime().wrapBackend(backend::around)).start();
        Thread thread = onLoop(started, Thread::currentThread);
        thread.interrupt();
        awaitTrue(() -> !thread.isInterrupted());
        assertFalse(onLoop(started, () -> Thread.currentThread().isInterrupted()));
    }

    @Test
    void theLoopRunsOnAVirtualThread() throws Exception {
        EventBase real = open(realTime());
        Pipe pipe = pipe();
        real.newIo(pipe.source(), READ, noting("reader")).add();
        real.newTimer((event, ready) -> send(pipe.sink())).add(ms(1));
        Thread.ofVirtual().start(real::run).join();
        assertTrace("0 reader [read]");
    }

    @Test
    void daemonsRunButDoNotKeepTheRunGoing() throws IOException {
        Event daemon = base.newTimer(noting("daemon")).persistent().daemon();
        daemon.add(ms(10));
        base.newIo(pipe().source(), READ, noting("reader")).daemon().add();
        base.schedule(ms(25), () -> note("last"));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("10 daemon [timeout]", "20 daemon [timeout]", "25 last");
        assertTrue(daemon.isPending());
    }

    @Test
    void anEventCancelledAndMadeADaemonBetweenRunsIsCountedAsOne() {
        Event event = base.newTimer(noting("e"));
        event.add(ms(10));
        base.runNonBlocking();
        event.cancel();
        event.daemon().add(ms(10));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace();
    }

    @Test
    void anotherLoopCanDriveItByTheNextDeadline() {
        assertEquals(Optional.empty(), base.timeUntilNextDeadline());
        base.newTimer(noting("daemon")).daemon().add(ms(70));
        base.schedule(ms(30), () -> note("timer"));
        assertEquals(Optional.of(ms(30)), base.timeUntilNextDeadline());
        base.execute(() -> note("task"));
        assertEquals(Optional.of(Duration.ZERO), base.timeUntilNextDeadline());
        while (base.timeUntilNextDeadline().isPresent()) {
            clock.advance(base.timeUntilNextDeadline().orElseThrow());
            base.runNonBlocking();
        }
        assertTrace("0 task", "30 timer", "70 daemon [timeout]");
    }

    @Test
    void aNonBlockingRunGetsPastAnyNumberOfPostponedTimers() {
        List<Event> postponed = Stream.generate(() -> base.newTimer(noting("postponed")))
                .limit(20_000)
                .toList();
        postponed.forEach(timer -> timer.add(ms(1)));
        base.schedule(ms(2), () -> note("due"));
        base.runNonBlocking();
        postponed.forEach(timer -> timer.add(ms(100)));
        clock.advance(ms(2));
        base.runNonBlocking();
        assertTrace("2 due");
    }

    @Test
    void anExitAmongTheLastTasksDoesNotEndTheNextRun() {
        base.schedule(ms(20), () -> note("timer"));
        base.newTimer((event, ready) -> {
                    base.execute(base::exit);
                    base.exit();
                })
                .priority(0)
                .activate();
        assertEquals(RunResult.EXITED, base.run());
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("20 timer");
    }

    @Test
    void onAStartedLoopOneCallbacksInterruptDoesNotReachTheNext() throws Exception {
        base.execute(() -> Thread.currentThread().interrupt());
        base.execute(() -> note("interrupted " + Thread.currentThread().isInterrupted()));
        onLoop(base.start(), () -> true);
        assertTrace("0 interrupted false");
    }
}
