package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ToleranceTest extends OnEveryBackend {
    @Test
    void timersAreNeverEarlyInOrderAndNoLaterThanAllowedAndTheLoopWakesOnceInThatTime() {
        EventBase base = open(virtualTime().tolerance(ms(10)));
        var random = new Random(11);
        long[] last = {0};
        TreeSet<Long> wakes = new TreeSet<>();
        for (int i = 0; i < 2000; i++) {
            long deadline = random.nextLong(i < 1990 ? 1_000_000_000L : 9_000_000_000L);
            base.schedule(deadline, NANOSECONDS, () -> {
                long now = clock.elapsed().toNanos();
                assertTrue(deadline >= last[0] && now >= deadline && now - deadline <= 10_000_000);
                last[0] = deadline;
                wakes.add(now);
            });
        }
        base.run();
        for (long wake : wakes.tailSet(wakes.first(), false)) {
            assertTrue(wake - wakes.lower(wake) >= 10_000_000, () -> "it woke again at " + wake);
        }
        assertTrue(base.statistics().turns() < 150, base.statistics()::toString);
    }

    @Test
    void aLoneTimerIsOnTimeAndOtherWorkIsNotHeldBack() throws IOException {
        EventBase base = open(virtualTime().tolerance(ms(50)));
        Pipe pipe = pipe();
        base.newIo(pipe.source(), READ, noting("reader")).add();
        base.newTimer((event, ready) -> {
                    note("lone");
                    base.schedule(ms(1), () -> note("next"));
                    base.execute(() -> note("task"));
                    send(pipe.sink());
                })
                .add(ms(7));
        base.run();
        assertTrace("7 lone", "7 task", "7 reader [read]", "57 next");
    }

    @Test
    void anotherThreadsTimerWakesTheLoopOnlyIfItWouldBeTooLate() throws InterruptedException {
        var backend = new CountingBackend();
        EventBase base = open(realTime().tolerance(Duration.ofMinutes(10)).wrapBackend(backend::around));
        base.schedule(Duration.ofMinutes(60), () -> {});
        base.start();
        backend.sleeps.acquire();
        base.schedule(Duration.ofMinutes(55), () -> {});
        assertEquals(0, backend.wakes.get());
        base.schedule(Duration.ofMinutes(45), () -> {});
        assertEquals(1, backend.wakes.get());
    }

    @Test
    void aNegativeOneIsRefused() {
        assertRefused(IllegalArgumentException.class, () -> realTime().tolerance(ms(-1)), "must not be negative");
    }
}
