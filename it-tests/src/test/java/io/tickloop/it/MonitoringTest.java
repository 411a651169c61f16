package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertContains;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.Stall;
import io.tickloop.Statistics;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import io.tickloop.timer.heap.TimerHeap;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest extends OnEveryBackend {
    @Test
    void statisticsCountWhatIsPendingAndWhatHasRun() throws IOException {
        EventBase base = open(virtualTime());
        base.newIo(pipe().source(), READ, noting("reader")).add();
        base.newSignal("WINCH", noting("signal")).add();
        base.newCheck((event, ready) -> {}).add();
        base.schedule(Duration.ofHours(1), () -> {});
        base.schedule(ms(10), () -> clock.advance(ms(7)));
        base.exitAfter(ms(10));
        assertEquals(6, base.statistics().backlog());
        base.run();

        Statistics after = base.statistics();
        assertEquals(
                List.of(1L, 1L, 1L, 1L, 0L),
                List.of(
                        after.pendingTimers(),
                        after.pendingIo(),
                        after.pendingSignals(),
                        after.pendingHooks(),
                        after.backlog()));
        assertEquals(
                List.of(1L, 0L, 3L, 2L), List.of(after.turns(), after.wakeUps(), after.callbacks(), after.timeouts()));
        assertEquals(
                List.of(ms(7), ms(10), ms(7), ms(7)),
                List.of(after.busyTime(), after.idleTime(), after.totalLateness(), after.maxLateness()));
        base.close();
        assertEquals(0, base.statistics().pendingTimers());
    }

    @Test
    void timeoutsAreCountedByLatenessInBucketsAFactorOfTwoApart() {
        EventBase base = open(virtualTime());
        Statistics before = base.statistics();
        for (long nanos : new long[] {0, 1, 250_000, 250_001, 1_000_000, 1_000_001, 8_000_000, DAYS.toNanos(60)}) {
            base.newTimer((event, ready) -> {}).addAt(base.now() - nanos);
            base.run();
        }
        Statistics after = base.statistics();
        assertEquals(
                List.of(0L, 1L, 1L, 2L, 3L, 3L, 4L, 5L, 5L, 6L, 7L, 7L, 8L),
                LongStream.of(
                                -1,
                                0,
                                900,
                                1000,
                                250_000,
                                499_999,
                                500_000,
                                1_000_000,
                                1_999_999,
                                2_000_000,
                                8_000_000,
                                DAYS.toNanos(49),
                                DAYS.toNanos(50))
                        .mapToObj(nanos -> after.timeoutsWithin(Duration.ofNanos(nanos)))
                        .toList());
        assertEquals(8, after.timeoutsWithin(Duration.ofSeconds(Long.MAX_VALUE)));
        assertEquals(List.of(0L, 8L), List.of(before.timeoutsWithin(ms(8)), after.timeouts()));
    }

    @Test
    void eachBaseOfAGroupHasItsOwnName() {
        EventBaseGroup group = closeLater(realTime().name("worker").buildGroup(2));
        assertEquals(
                List.of("worker-0", "worker-1"),
                group.bases().stream().map(EventBase::name).toList());
        assertTrue(open(realTime()).name().startsWith("tickloop-"));
    }

    @Test
    void statisticsFromAnotherThreadIncludeTheWaitOrCallbackInProgress() throws InterruptedException {
        var backend = new CountingBackend();
        EventBase base = open(virtualTime().wrapBackend(backend::around)).start();
        backend.sleeps.acquire();
        clock.advance(ms(30));
        assertEquals(ms(30), base.statistics().idleTime());
        block(base);
        clock.advance(ms(5));
        base.execute(() -> {});
        Statistics stuck = base.statistics();
        assertEquals(List.of(ms(5), 1L, 1L), List.of(stuck.busyTime(), stuck.backlog(), stuck.wakeUps()));
    }

    @Test
    void theDumpSaysWhyTheRunDoesNotReturn() throws Exception {
        EventBase base = open(realTime().clock(clock).name("main"));
        base.newTimer(noting("t")).named("heart\nbeat").persistent().add(Duration.ofHours(1));
        base.newIo(connection().near(), READ, noting("r")).add();
        base.newTimer(noting("d")).named("janitor").daemon().add(Long.MAX_VALUE, DAYS);
        String idle = base.dump();
        assertContains(
                idle,
                "base \"main\" on " + backend(),
                "Events that keep run() going: 2",
                "\"heart\\u000abeat\" (timer of io.tickloop.it.support.LoopTest), due in 3600000 ms, persistent",
                "READ on java.nio.channels.SocketChannel[connected",
                "Daemon events: 1\n  \"janitor\"",
                "no deadline");
        base.start();
        assertEquals(idle, base.dump());
        assertEquals(idle, onLoop(base, base::dump));
        base.close();
        assertContains(base.dump(), "is closed");
    }

    @Test
    void theDumpsFirstLineNamesTheTimerQueue() {
        String start = "base \"main\" on " + backend() + " with timer queue ";
        assertEquals(start + "heap", firstLineOfDump(realTime().timerQueue("heap")));
        assertEquals(start + "wheel", firstLineOfDump(realTime().timerQueue("wheel")));
        assertEquals(
                start + TimerHeap.class.getName(), firstLineOfDump(realTime().timerQueue(TimerHeap::new)));
    }

    private String firstLineOfDump(EventBase.Builder builder) {
        return open(builder.name("main")).dump().lines().findFirst().orElseThrow();
    }

    @Test
    void theDumpOfManyEventsIsShortAndOfAStuckLoopShowsItsStack() throws InterruptedException {
        EventBase base = open(realTime());
        IntStream.range(0, 1000).forEach(i -> base.schedule(Duration.ofHours(1), () -> {}));
        assertContains(base.dump(), "going: 1000", "and 900 more");
        block(base.start());
        assertContains(base.dump(), "does not answer", "LoopTest.lambda$block");
    }

    @Test
    void aStallIsReportedOnceWhileItLasts() throws InterruptedException {
        var stalls = new LinkedBlockingQueue<Stall>();
        var detector = new AtomicReference<Thread>();
        EventBase base = open(realTime().name("stalling").detectStalls(ms(20), stall -> {
            detector.set(Thread.currentThread());
            stalls.add(stall);
        }));
        CountDownLatch release = block(base.start());
        Stall stall = stalls.take();
        release.countDown();
        assertContains(stall.toString(), "stalling has been blocked", "\"blocker\"", "LoopTest.lambda$block");
        assertTrue(stall.duration().compareTo(ms(20)) >= 0);
        base.close();
        detector.get().join();
        assertEquals(List.of(), List.copyOf(stalls));
    }

    @Test
    void theFlightRecorderGetsSlowCallbacksAndLateTimers(@TempDir Path folder) throws IOException {
        EventBase base = open(virtualTime().name("recorded"));
        base.newTimer((event, ready) -> clock.advance(ms(50))).named("slow").add(ms(1));
        base.newTimer(noting("late")).named("late").add(ms(1));
        Path file = folder.resolve("loop.jfr");
        try (var recording = new Recording()) {
            recording.enable("io.tickloop.SlowCallback").withThreshold(Duration.ZERO);
            recording.enable("io.tickloop.LateTimer");
            recording.start();
            base.run();
            recording.dump(file);
        }
        Map<String, List<RecordedEvent>> events = RecordingFile.readAllEvents(file).stream()
                .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
        assertContains(events.get("io.tickloop.SlowCallback").getFirst().getString("callback"), "\"slow\"");
        assertEquals(1, events.get("io.tickloop.LateTimer").size());
        RecordedEvent late = events.get("io.tickloop.LateTimer").getFirst();
        assertEquals(List.of("recorded", ms(50)), List.of(late.getString("base"), late.getDuration("lateness")));
    }
}
