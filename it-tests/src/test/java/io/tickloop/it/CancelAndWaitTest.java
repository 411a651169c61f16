package io.tickloop.it;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.it.support.OnEveryBackend;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.heap.TimerHeap;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The hand-over between a thread in {@code cancelAndWait} and a loop that cancels on its behalf. */
class CancelAndWaitTest extends OnEveryBackend {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void aWaiterThatLeavesWhileTheLoopCancelsForItLeavesNoResultToTheNext() throws Exception {
        var queue = new SlowToRemove();
        EventBase base = open(realTime().timerQueue(() -> queue)).start();
        var entered = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        closeLater(release::countDown);
        closeLater(queue.mayRemove::release);
        Event timer = base.newTimer((event, ready) -> {
            entered.countDown();
            release.await();
            event.add(HOUR);
        });
        timer.activate();
        entered.await();
        var waiting = new FutureTask<>(timer::cancelAndWait);
        Thread waiter = Thread.ofPlatform().daemon().start(waiting);
        awaitTrue(() -> waiter.getState() == Thread.State.TIMED_WAITING);

        release.countDown();
        queue.removing.await();
        waiter.interrupt();
        awaitTrue(() -> waiting.isDone() || waiter.getState() == Thread.State.BLOCKED);
        queue.mayRemove.release();

        Throwable failure = assertThrows(ExecutionException.class, waiting::get).getCause();
        assertInstanceOf(InterruptedException.class, failure);
        assertFalse(onLoop(base, timer::isPending));
        assertFalse(timer.cancelAndWait(), "nothing was pending");
    }

    @Test
    void aWaiterThatHasLeftCancelsNoLaterAddOfTheCallback() throws Exception {
        EventBase base = open(realTime());
        Event timer = base.newTimer((event, ready) -> event.add(HOUR));
        assertFalse(timer.cancelAndWait());

        timer.activate();
        base.runNonBlocking();

        assertTrue(timer.isPending());
    }

    /** Holds the loop in the middle of a cancel. */
    private static final class SlowToRemove implements TimerQueue<TimerNode> {
        final CountDownLatch removing = new CountDownLatch(1);
        final Semaphore mayRemove = new Semaphore(0);
        private final TimerQueue<TimerNode> heap = new TimerHeap<>();

        @Override
        public boolean remove(TimerNode node) {
            removing.countDown();
            mayRemove.acquireUninterruptibly();
            return heap.remove(node);
        }

        @Override
        public void add(TimerNode node, long deadline, long order) {
            heap.add(node, deadline, order);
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
}
