package io.tickloop.backend.posix;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class WaiterTest {
    private final Resources resources = new Resources();
    private final List<String> polls = new ArrayList<>();
    private int results;
    private Waiter waiter;

    @BeforeEach
    void open() throws IOException {
        waiter = new Waiter(new Recorder(), new ChannelHolder(new WakeDescriptor(resources)));
    }

    @AfterEach
    void close() {
        resources.release();
    }

    @Test
    void lowersTheSlackOnlyDuringAShortWait() throws IOException {
        int usual = TimerSlack.current();
        waiter.await(1_000_000);
        assertEquals(usual, TimerSlack.current());
        waiter.await(Backend.FOREVER);
        assertEquals(List.of("1000000 precisely", Long.toString(Backend.FOREVER)), polls);
    }

    @Test
    void leavesDenseTimersToTheSlack() throws IOException {
        for (long timeout : new long[] {10_000, 20_000, 30_000, 60_000, 10_000}) {
            waiter.await(timeout);
        }
        assertEquals(List.of("10000 precisely", "20000", "30000", "60000 precisely", "10000 precisely"), polls);
    }

    @Test
    void endsLongerWaitsEarlyByWhatTheKernelAdds() throws IOException {
        waiter.await(10_000_000);
        waiter.await(1_000_000_000);
        waiter.await(1_000_000_000_000L);
        assertEquals(List.of("9800000", "999000000", "999900000000"), polls);
    }

    @Test
    void aBusyLoopPollsOnceATurn() throws IOException {
        results = 1;
        waiter.await(0);
        waiter.await(100_000);
        waiter.await(Backend.FOREVER);
        results = 0;
        waiter.await(100_000);
        assertEquals(List.of("0", "0", "0", "0", "100000 precisely"), polls);
    }

    private final class Recorder implements Multiplexer {
        @Override
        public int poll(long timeoutNanos) {
            polls.add(timeoutNanos + (TimerSlack.current() == 1 ? " precisely" : ""));
            return results;
        }

        @Override
        public void apply(Registration registration) {}

        @Override
        public void remove(Registration registration) {}

        @Override
        public List<Registration> registrations() {
            return List.of();
        }

        @Override
        public void report(int count, Backend.Sink sink) {}
    }
}
