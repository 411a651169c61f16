package io.tickloop.stress.races;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.heap.TimerHeap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer queue that throws if two threads are in it at once, which the loop's lock has to prevent. */
public final class GuardedQueue implements TimerQueue<TimerNode> {
    private final TimerQueue<TimerNode> queue = new TimerHeap<>();
    private final AtomicBoolean inUse = new AtomicBoolean();

    /** Makes an empty one. */
    public GuardedQueue() {}

    private <T extends @Nullable Object> T alone(Supplier<T> call) {
        if (inUse.getAndSet(true)) {
            throw new AssertionError("Two threads are in the timer queue");
        }
        try {
            return call.get();
        } finally {
            inUse.set(false);
        }
    }

    private void runAlone(Runnable call) {
        alone(() -> {
            call.run();
            return true;
        });
    }

    @Override
    public void add(TimerNode node, long deadline, long order) {
        runAlone(() -> queue.add(node, deadline, order));
    }

    @Override
    public boolean remove(TimerNode node) {
        return alone(() -> queue.remove(node));
    }

    @Override
    public @Nullable TimerNode poll(long now) {
        return this.<@Nullable TimerNode>alone(() -> queue.poll(now));
    }

    @Override
    public long nextDeadline() {
        return alone(queue::nextDeadline);
    }

    @Override
    public int size() {
        return alone(queue::size);
    }

    @Override
    public void forEach(Consumer<? super TimerNode> action) {
        runAlone(() -> queue.forEach(action));
    }
}
