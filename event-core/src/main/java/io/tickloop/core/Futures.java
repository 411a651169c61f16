package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.event.Engine;
import io.tickloop.core.support.HeapReserve;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The futures that one base's timers are to complete. It keeps no list of them, which all threads would contend for. At
 * the close they are found through their timers, wherever those wait. It is thread-safe.
 */
final class Futures {
    private final Engine engine;
    private final Dispatch dispatch;

    /** Made beforehand, since closing has to work with a full heap. */
    private final Consumer<Event> failAtClose = this::failAtClose;

    /**
     * Spares other bases the walk. It is set before a timer is added, so a close that misses it is seen by that add.
     */
    private volatile boolean used;

    Futures(Engine engine, Dispatch dispatch) {
        this.dispatch = dispatch;
        this.engine = engine;
    }

    <T> CompletableFuture<T> withTimeout(CompletableFuture<T> future, long timeout) {
        if (!future.isDone()) {
            start(future, timeout, true);
        }
        return future;
    }

    CompletableFuture<Void> delay(long delay) {
        var future = new CompletableFuture<Void>();
        start(future, delay, false);
        return future;
    }

    /** Keeps the run going until the future is complete, and fails it at the close, with a timer that never fires. */
    Event await(CompletableFuture<?> future) {
        return start(future, Long.MAX_VALUE, true);
    }

    private Event start(CompletableFuture<?> future, long delay, boolean isTimeout) {
        noteInUse();
        var timer = new FutureTimer(engine, future, delay, isTimeout);
        timer.start(future);
        return timer;
    }

    /** Also for an executor, whose tasks must have left the inbox before its close hook looks for them. */
    void noteInUse() {
        if (!used) {
            used = true;
        }
    }

    /** For the closing thread, after the last tasks, which may still complete some. */
    void failAll() {
        if (!used) {
            return;
        }
        try {
            dispatch.drainSubmittedTimers(failAtClose);
            failFiled();
        } catch (Throwable error) {
            engine.errors.loopFailed(error);
        }
    }

    /** What a future's dependents do cannot disturb the walk, since a closed base files nothing. */
    private void failFiled() {
        try {
            dispatch.levels.forEach(failAtClose);
        } catch (OutOfMemoryError error) {
            HeapReserve.releaseForClose();
            dispatch.levels.forEach(failAtClose);
        }
    }

    private void failAtClose(Event event) {
        try {
            fail(event);
        } catch (OutOfMemoryError error) {
            HeapReserve.releaseForClose();
            fail(event);
        }
    }

    private static void fail(Event event) {
        if (event instanceof FutureTimer timer) {
            timer.failAtClose();
        }
    }
}
