package io.tickloop.core;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.core.engine.Lifecycle;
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

    private LoopGroup(List<LoopBase> bases) {
        this.bases = List.copyOf(bases);
    }

    static LoopGroup start(int size, IntFunction<LoopBase> open) {
        List<LoopBase> bases = new ArrayList<>();
        try {
            for (int index = 0; index < size; index++) {
                bases.add(open.apply(index));
            }
            bases.forEach(LoopBase::start);
        } catch (RuntimeException | Error e) {
            bases.forEach(LoopBase::close);
            throw e;
        }
        return new LoopGroup(bases);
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

    /** The last loop to run its tasks asks all to close, so this also works from a callback, which must not wait. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Each base's own close is waited for instead.
    public void close() {
        bases.forEach(base -> base.loop.request(Lifecycle.DRAIN));
        CompletableFuture.allOf(bases.stream().map(base -> base.loop.drained).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> bases.forEach(base -> base.runner.beginClose()));
        bases.forEach(base -> base.runner.awaitClose());
    }
}
