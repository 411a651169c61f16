package io.tickloop.core;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** Started bases that close together. */
final class LoopGroup implements EventBaseGroup {
    /** Spreads hash codes that differ only in a few bits, or are all multiples of the group's size. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final List<LoopBase> bases;
    private final AtomicLong picks = new AtomicLong();

    /** For each base: runs when it has run the tasks that it had at the group's close, or has closed by itself. */
    private final List<Drained> drained = new ArrayList<>();

    private final class Drained implements Runnable {
        private final Lifecycle lifecycle;
        volatile boolean done;

        Drained(Lifecycle lifecycle) {
            this.lifecycle = lifecycle;
        }

        /** The last loop to get here asks all to close, so the group's close also works from a callback. */
        @Override
        public void run() {
            done = true;
            lifecycle.announce();
            if (drained.stream().allMatch(other -> other.done)) {
                beginClose();
            }
        }
    }

    private LoopGroup(List<LoopBase> bases) {
        this.bases = List.copyOf(bases);
        for (LoopBase base : bases) {
            var listener = new Drained(base.engine.lifecycle);
            drained.add(listener);
            base.onClose(listener);
        }
    }

    static LoopGroup start(int size, IntFunction<LoopBase> open) {
        List<LoopBase> bases = new ArrayList<>();
        try {
            for (int index = 0; index < size; index++) {
                bases.add(open.apply(index));
            }
            var group = new LoopGroup(bases);
            bases.forEach(LoopBase::start);
            return group;
        } catch (RuntimeException | Error e) {
            bases.forEach(LoopBase::close);
            throw e;
        }
    }

    @Override
    public EventBase next() {
        return bases.get(Math.floorMod(picks.getAndIncrement(), bases.size()));
    }

    @Override
    public EventBase forKey(Object key) {
        long spread = (key.hashCode() * GOLDEN_RATIO) >>> Integer.SIZE;
        return bases.get((int) ((spread * bases.size()) >>> Integer.SIZE));
    }

    @Override
    public List<EventBase> bases() {
        return List.copyOf(bases);
    }

    @Override
    public void close() {
        for (int i = 0; i < bases.size(); i++) {
            bases.get(i).loop.requestDrain(drained.get(i));
        }
        if (bases.get(0).engine.lifecycle.isInCallback()) {
            return;
        }
        for (Drained listener : drained) {
            listener.lifecycle.await(() -> listener.done);
        }
        beginClose(); // No loop has done it if one of them is inside System.exit.
        for (LoopBase base : bases) {
            base.runner.awaitClose();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It only passes the result on, and there is no failure.
    public CompletableFuture<Boolean> closeWhenIdle(Duration grace) {
        CompletableFuture<Boolean> all = CompletableFuture.completedFuture(true);
        for (LoopBase base : bases) {
            all = all.thenCombine(base.closeWhenIdle(grace), Boolean::logicalAnd);
        }
        var closed = new LoopFuture<Boolean>(this::checkMayWait);
        all.thenAccept(closed::complete);
        return closed;
    }

    private void checkMayWait(String call, long nanos) {
        for (LoopBase base : bases) {
            base.engine.lifecycle.checkMayWait(call, nanos);
        }
    }

    private void beginClose() {
        for (LoopBase base : bases) {
            base.runner.beginClose();
        }
    }
}
