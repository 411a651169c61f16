package io.tickloop.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future that a loop completes. A wait for it throws on the thread that would have to do that. */
final class LoopFuture<T> extends CompletableFuture<T> {
    private final Lifecycle lifecycle;

    LoopFuture(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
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
        if (!isDone()) {
            lifecycle.checkMayWait(call, nanos);
        }
    }
}
