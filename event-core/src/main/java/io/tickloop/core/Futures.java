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
        return future.isDone() ? future : start(future, timeout, true);
    }

    CompletableFuture<Void> delay(long delay) {
        return start(new CompletableFuture<>(), delay, false);
    }

    private <T> CompletableFuture<T> start(CompletableFuture<T> future, long delay, boolean isTimeout) {
        if (!used) {
            used = true;
        }
        new FutureTimer(engine, future, delay, isTimeout).start(future);
        return future;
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
        FutureTimer timer = FutureTimer.behind(event);
        if (timer != null) {
            timer.failAtClose();
        }
    }
}
