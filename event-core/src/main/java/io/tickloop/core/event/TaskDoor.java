package io.tickloop.core.event;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.support.Latch;
import io.tickloop.core.support.LoopClock;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * All that the executor needs of the engine beyond the public API. Any thread may call it. No method reserves stack, so
 * the caller has to have done that.
 */
public interface TaskDoor {
    EventBase base();

    /** The base's clock, on whose scale the deadlines here are. */
    LoopClock clock();

    /** Like {@link EventBase#execute}, but a callback's task does not pass those that other threads have submitted. */
    void executeInOrder(Runnable task);

    /** Creates a one-shot timer that no other thread knows of. */
    Event newTimer(Runnable task);

    /** Adds a timer from {@link #newTimer} for the first time, or throws as {@link EventBase#schedule} does. */
    void start(Event timer, long deadline, long periodOrZero);

    /** Gives a persistent timer another deadline, which is never refused. */
    void move(Event timer, long deadline, long period);

    void cancel(Event timer);

    /** Throws {@link RejectedExecutionException}, with the reason, if the base is closed. */
    void checkOpen();

    /** Does what {@link EventBase#exit} does. */
    void exit();

    void reportFailure(Object task, Throwable error);

    /** Opens when the base has freed everything. */
    Latch closed();

    /** For diagnostics: the answer may be out of date. */
    @Nullable
    Thread loopThread();
}
