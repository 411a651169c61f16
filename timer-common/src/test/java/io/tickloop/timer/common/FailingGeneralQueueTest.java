package io.tickloop.timer.common;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.heap.TimerHeap;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The lists lose no node and keep their order, whenever the wrapped queue's add or remove throws. */
class FailingGeneralQueueTest {
    private static final Comparator<Timer> EARLIEST_FIRST =
            Comparator.<Timer>comparingLong(timer -> timer.deadline).thenComparingLong(Timer::order);

    private final FailingQueue general = new FailingQueue();
    private final CommonTimeoutQueue<Timer> queue = new CommonTimeoutQueue<>(general);

    @Test
    void drainsAListThatCannotBeFiledAgainAndTriesOnlyOnce() {
        List<Timer> timers = Stream.generate(Timer::new).limit(5).toList();
        for (int index = 0; index < timers.size(); index++) {
            queue.addCommon(timers.get(index), 10 + index, index, 10);
        }
        general.failing = true;
        for (int index = 0; index < timers.size(); index++) {
            assertNull(queue.poll(9 + index));
            assertEquals(10 + index, queue.nextDeadline());
            assertSame(timers.get(index), queue.poll(10 + index));
        }
        assertEquals(0, queue.size());
        assertEquals(1, general.failures);
    }

    @Test
    void removesTheOnlyNodeOfAListThatCannotBeTakenOut() {
        Timer timer = new Timer();
        queue.addCommon(timer, 10, 0, 10);
        general.failing = true;
        assertTrue(queue.remove(timer));
        assertEquals(0, queue.size());
        assertEquals(TimerQueue.NEVER, queue.nextDeadline());
        assertNull(queue.poll(10));
    }

    @Test
    void leavesAPlainNodeWhereItIsIfItsNewListCannotBeFiled() {
        Timer timer = new Timer();
        queue.add(timer, 10, 1);
        general.failing = true;
        assertThrows(Failure.class, () -> queue.addCommon(timer, 20, 2, 20));
        assertSame(timer, queue.poll(10));
        assertEquals(1, timer.order());
    }

    @Test
    void agreesWithASetWhileFailuresComeAndGo() {
        SplittableRandom random = new SplittableRandom(6);
        List<Timer> timers = Stream.generate(Timer::new).limit(40).toList();
        Set<Timer> expected = new HashSet<>();
        long now = 0;
        for (int step = 0; step < 100_000; step++) {
            general.failing ^= random.nextInt(12) == 0;
            general.callsBeforeFailing = random.nextInt(8) / 6;
            now += random.nextInt(16) == 0 ? 1 : 0;
            Timer timer = timers.get(random.nextInt(timers.size()));
            switch (random.nextInt(8)) {
                case 0 -> remove(timer, expected);
                case 1, 2 -> poll(now - random.nextInt(2), expected);
                default -> add(timer, now, step, random, expected);
            }
            compare(timers, expected);
        }
        assertTrue(general.failures > 1_000, general.failures + " failures");
    }

    private void add(Timer timer, long now, long order, SplittableRandom random, Set<Timer> expected) {
        long duration = random.nextInt(4);
        long orderBefore = timer.order();
        try {
            if (random.nextInt(3) == 0) {
                queue.add(timer, now + duration, order);
            } else {
                queue.addCommon(timer, now + duration, order, duration);
            }
            timer.deadline = now + duration;
            expected.add(timer);
        } catch (Failure failure) {
            assertEquals(orderBefore, timer.order());
        }
    }

    private void remove(Timer timer, Set<Timer> expected) {
        try {
            assertEquals(expected.contains(timer), queue.remove(timer));
            expected.remove(timer);
        } catch (Failure failure) {
            assertTrue(timer.slot() > 0, "only a node of the wrapped queue can fail to leave");
        }
    }

    private void poll(long now, Set<Timer> expected) {
        Timer first = expected.stream()
                .filter(timer -> timer.deadline <= now)
                .min(EARLIEST_FIRST)
                .orElse(null);
        assertSame(first, queue.poll(now));
        assertTrue(expected.remove(first) || queue.nextDeadline() > now);
    }

    private void compare(List<Timer> timers, Set<Timer> expected) {
        queue.checkInvariants();
        assertEquals(expected.size(), queue.size());
        Set<Timer> shown = new HashSet<>();
        queue.forEach(timer -> assertTrue(shown.add(timer)));
        assertEquals(expected, shown);
        for (Timer timer : timers) {
            assertEquals(expected.contains(timer), timer.isQueued());
            assertTrue(!timer.isQueued() || queue.nextDeadline() <= timer.deadline);
        }
    }

    private static final class Timer extends TimerNode {
        long deadline;
    }

    /** Not an OutOfMemoryError, with which JUnit would end the whole run. */
    private static final class Failure extends Error {
        private static final long serialVersionUID = 1;

        Failure() {
            super("full", null, false, false);
        }
    }

    private static final class FailingQueue implements TimerQueue<TimerNode> {
        private final TimerHeap<TimerNode> heap = new TimerHeap<>();
        boolean failing;
        int callsBeforeFailing;
        int failures;

        @Override
        public void add(TimerNode node, long deadline, long order) {
            failIfAsked();
            heap.add(node, deadline, order);
        }

        @Override
        public boolean remove(TimerNode node) {
            failIfAsked();
            return heap.remove(node);
        }

        @Override
        public @Nullable TimerNode poll(long now) {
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

        private void failIfAsked() {
            if (callsBeforeFailing > 0) {
                callsBeforeFailing--;
            } else if (failing) {
                failures++;
                throw new Failure();
            }
        }
    }
}
