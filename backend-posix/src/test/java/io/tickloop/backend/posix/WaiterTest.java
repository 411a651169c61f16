package io.tickloop.backend.posix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.backend.cases.CountingSink;
import io.tickloop.backend.cases.ReadWatch;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class WaiterTest {
    private final Resources resources = new Resources();
    private final List<String> polls = new ArrayList<>();
    private TimerDescriptor timer;
    private Waiter waiter;

    @BeforeEach
    void open() throws IOException {
        timer = new TimerDescriptor(resources);
        waiter = new Waiter(new Recorder(), timer);
    }

    @AfterEach
    void close() {
        resources.release();
    }

    @Test
    void lowersTheSlackButNeverRaisesIt() {
        int usual = TimerSlack.current();
        long outer = TimerSlack.lowerTo(1);
        long inner = TimerSlack.lowerTo(1_000);
        assertTrue(TimerSlack.current() <= 1);
        TimerSlack.restore(inner);
        TimerSlack.restore(outer);
        assertEquals(usual, TimerSlack.current());
    }

    @Test
    void leavesDenseTimersToTheSlack() throws IOException {
        for (long timeout : new long[] {10_000, 20_000, 30_000, 60_000, 10_000}) {
            waiter.sleep(timeout);
        }
        assertEquals(List.of("10000 precisely", "20000", "30000", "60000 precisely", "10000 precisely"), polls);
    }

    @Test
    void leavesLongerWaitsToTheTimerAndSetsItOnlyToBringItForward() throws IOException {
        long hour = TimeUnit.HOURS.toNanos(1);
        long start = System.nanoTime();
        waiter.sleep(3 * hour);
        assertFalse(timer.hasExpired(start + 2 * hour));
        waiter.sleep(hour);
        waiter.sleep(5 * hour);
        waiter.sleep(Backend.FOREVER);
        assertTrue(timer.hasExpired(start + 2 * hour));
        assertEquals(List.of("timer", "timer", "timer", "timer"), polls);
    }

    @Test
    void aBusyLoopPollsOnceATurn() throws IOException {
        var recorder = new Recorder();
        try (Backend backend = PosixBackend.open((memory, wake, timerfd) -> recorder)) {
            var sink = new CountingSink();
            backend.watch(ReadWatch.raw(0));
            recorder.results = 1;
            backend.await(0, sink);
            backend.await(100_000, sink);
            backend.await(Backend.FOREVER, sink);
            recorder.results = 0;
            backend.await(100_000, sink);
        }
        assertEquals(List.of("0", "0", "0", "0", "100000 precisely"), polls);
    }

    private final class Recorder implements Multiplexer {
        private int results;

        @Override
        public int pollNow() {
            return record("0");
        }

        @Override
        public int pollFor(long timeoutNanos, int slackNanos) {
            return record(timeoutNanos + (slackNanos == 1 ? " precisely" : ""));
        }

        @Override
        public int pollUntilTimer() {
            return record("timer");
        }

        private int record(String poll) {
            polls.add(poll);
            return results;
        }

        @Override
        public void apply(Registration registration) {}

        @Override
        public void remove(Registration registration) {}

        @Override
        public void report(int count, Backend.Sink sink) {}
    }
}
