package io.tickloop.it.exhaustion;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A timer queue that has no memory to grow. */
class FullQueueTest extends OnEveryBackend {
    private static final int CAPACITY = 3;

    private EventBase base;

    private static final class FullQueue implements TimerQueue<TimerNode> {
        private final TimerQueue<TimerNode> heap = ServiceLoader.load(TimerQueueProvider.class)
                .findFirst()
                .orElseThrow()
                .create();

        @Override
        public void add(TimerNode node, long deadline, long order) {
            if (!node.isQueued() && heap.size() == CAPACITY) {
                throw new OutOfMemoryError("the queue is full");
            }
            heap.add(node, deadline, order);
        }

        @Override
        public boolean remove(TimerNode node) {
            return heap.remove(node);
        }

        @Override
        public TimerNode poll(long now) {
            return heap.poll(now);
        }

        @Override
        public long nextDeadline() {
            return heap.nextDeadline();
        }

        @Override
        public int size() {
            return heap.size();
        }

        @Override
        public void forEach(Consumer<? super TimerNode> action) {
            heap.forEach(action);
        }
    }

    @BeforeEach
    void openBase() {
        base = open(virtualTime().timerQueue(FullQueue::new));
    }

    private void assertReportedOnce() {
        assertEquals(
                List.of("the queue is full"),
                takeErrors().stream().map(Throwable::getMessage).toList());
    }

    @Test
    void addsThatAreWaitingForRoomAreFiledOnceThereIsSome() {
        List<Event> far = Stream.generate(() -> base.schedule(Duration.ofHours(1), () -> note("far")))
                .limit(CAPACITY)
                .toList();
        base.runNonBlocking();
        int[] fired = {0};
        IntStream.range(0, 3).forEach(i -> base.schedule(Duration.ZERO, () -> fired[0]++));
        base.execute(() -> far.forEach(Event::cancel));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrue(fired[0] == 3 && clock.elapsed().toMillis() < 10);
        assertReportedOnce();
    }

    @Test
    void theLoopGoesOnServingWithoutSpinningAndFilesTheRestLater() throws IOException {
        base.newTimer(noting("tick", 3)).persistent().add(ms(300));
        IntStream.range(1, CAPACITY).forEach(i -> base.schedule(ms(2000), () -> {}));
        base.schedule(ms(1), () -> trace.add("waited " + (clock.elapsed().toMillis() < 1200)));
        base.newIo(readyPipe().source(), READ, noting("reader")).add();
        base.execute(() -> note("task"));
        base.run();
        trace.replaceAll(line -> line.replaceFirst("^\\d+ ", ""));
        assertTrace("task", "reader [read]", "tick [timeout]", "tick [timeout]", "tick [timeout]", "waited true");
        assertTrue(base.statistics().turns() < 60, base.statistics()::toString);
        assertReportedOnce();
    }

    @Test
    void anAddOnTheLoopThrowsAndChangesNothing() throws IOException {
        Pipe pipe = readyPipe();
        Event timer = base.newTimer(noting("timer"));
        IoEvent reader = base.newIo(pipe.source(), READ, noting("reader"));
        base.execute(() -> {
            IntStream.range(0, CAPACITY).forEach(i -> base.schedule(ms(1), () -> {}));
            assertThrows(OutOfMemoryError.class, () -> timer.add(ms(1)));
            assertThrows(OutOfMemoryError.class, () -> reader.add(ms(1)));
            assertFalse(timer.isPending() || reader.isPending());
        });
        base.run();
        assertFalse(pipe.source().isRegistered());
        timer.add(ms(1));
        base.run();
        assertTrace("2 timer [timeout]");
    }
}
