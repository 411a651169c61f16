package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.sun.management.ThreadMXBean;
import io.tickloop.Callback;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once warm, the hot paths allocate nothing. */
class AllocationTest extends OnEveryBackend {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int OPERATIONS = 20_000;

    private int operations;
    private long allocatedBefore;
    private long least = Long.MAX_VALUE;

    /** Counts an operation, and says whether to go on. Rounds that overlap the JIT's work may allocate. */
    private boolean countAndGoOn() {
        if (++operations % OPERATIONS == 0) {
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            least = Math.min(least, allocated - allocatedBefore);
            allocatedBefore = allocated;
        }
        return least > 0 && operations < 50 * OPERATIONS;
    }

    private void assertNothingAllocated() {
        assertEquals(0, least, "bytes in the best round of " + OPERATIONS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "wheel"})
    void rearmingOnTheLoop(String queue) {
        EventBase base = open(realTime().timerQueue(queue));
        CommonTimeout common = base.commonTimeout(Duration.ofSeconds(30));
        List<Event> timers = IntStream.range(0, 1000)
                .mapToObj(i -> i % 2 == 0
                        ? base.newTimer(noting("t"))
                        : base.newTimer(noting("t")).persistent())
                .toList();
        var random = new SplittableRandom(5);
        base.execute(() -> {
            while (countAndGoOn()) {
                Event timer = timers.get(random.nextInt(timers.size()));
                switch (random.nextInt(4)) {
                    case 0 -> timer.add(common);
                    case 1 -> timer.cancel();
                    default -> timer.add(10_000 + random.nextInt(50_000), MILLISECONDS);
                }
            }
            base.breakLoop();
        });
        base.run();
        assertNothingAllocated();
    }

    @Test
    void aCommonTimeoutFromAnotherThreadMakesATimerNoLarger() {
        EventBase base = open(realTime());
        CommonTimeout common = base.commonTimeout(Duration.ofSeconds(30));
        base.newTimer(noting("loads the classes")).add(common);
        Event[] timers = IntStream.range(0, 1000)
                .mapToObj(i -> base.newTimer(noting("t")))
                .toArray(Event[]::new);
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (Event timer : timers) {
            timer.add(common);
        }
        assertEquals(0, (THREADS.getCurrentThreadAllocatedBytes() - before) / timers.length);
    }

    @Test
    void rearmingFromAnotherThread() {
        Event timer = open(realTime()).start().newTimer(noting("t"));
        while (countAndGoOn()) {
            timer.add(operations % 2 == 0 ? 60 : 30, SECONDS);
        }
        assertNothingAllocated();
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "wheel"})
    void firing(String queue) {
        EventBase base = open(realTime().timerQueue(queue));
        Callback<Event> again = (event, ready) -> {
            if (countAndGoOn()) {
                event.add(0, NANOSECONDS);
            } else {
                base.breakLoop();
            }
        };
        for (int i = 0; i < 50; i++) {
            base.newTimer(again).add(Duration.ZERO);
            base.newTimer((event, ready) -> {}).persistent().add(1, MICROSECONDS);
        }
        base.run();
        assertNothingAllocated();
    }

    @Test
    void dispatchingIo() throws IOException {
        // The JDK's selector boxes each descriptor that it looks up, unless the JIT happens to remove that.
        assumeFalse(backend().equals("nio"));
        EventBase base = open(realTime());
        CommonTimeout idle = base.commonTimeout(Duration.ofSeconds(30));
        Callback<IoEvent> again = (event, ready) -> {
            if (countAndGoOn()) {
                event.add(idle);
            } else {
                base.breakLoop();
            }
        };
        for (int i = 0; i < 10; i++) {
            base.newIo(readyPipe().source(), READ, again).add(idle);
            base.newIo(readyPipe().source(), READ, (event, ready) -> {})
                    .persistent()
                    .add(idle);
        }
        base.run();
        assertNothingAllocated();
    }
}
