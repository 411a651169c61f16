package io.tickloop.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A future that a loop completes, or a later stage of one. Until the loop has done that, a wait for either throws on
 * the thread that would have to.
 */
final class LoopFuture<T> extends CompletableFuture<T> {
    /** Throws if the caller would wait so long for work that only its own thread can do. */
    interface WaitCheck {
        void checkMayWait(String call, long nanos);
    }

    private final WaitCheck loop;

    /** The stage that the loop completes. A link to the stage before would keep a whole chain in memory. */
    private final CompletableFuture<?> first;

    LoopFuture(WaitCheck loop) {
        this.loop = loop;
        this.first = this;
    }

    private LoopFuture(WaitCheck loop, CompletableFuture<?> first) {
        this.loop = loop;
        this.first = first;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return first.isDone() ? new CompletableFuture<>() : new LoopFuture<>(loop, first);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        check("get()", Long.MAX_VALUE);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        check("get()", unit.toNanos(timeout));
        return super.get(timeout, unit);
    }

    @Override
    public T join() {
        check("join()", Long.MAX_VALUE);
        return super.join();
    }

    private void check(String call, long nanos) {
        if (!isDone() && !first.isDone()) {
            loop.checkMayWait(call, nanos);
        }
    }
}
