package io.tickloop.core;

import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.StackReserve;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The close that waits until nothing is pending, and its outcome. It is thread-safe.
 *
 * <p>It first sets {@link Lifecycle#CLOSE_WHEN_IDLE}, and the loop then closes as soon as it finds itself idle, under
 * its lock. A producer that has passed the submission limit before that may offer its timer just after. So it looks at
 * the flag once it has offered: if that is clear, the loop will see the offer. If not, it {@linkplain Engine#confirmAdd
 * takes the lock} to find out which came first.
 */
final class IdleClose {
    private final Engine engine;

    /** Guarded by the monitor, as are the next two. */
    private final List<CompletableFuture<Boolean>> waiting = new ArrayList<>();

    private boolean over;
    private boolean droppedNothing;

    IdleClose(Engine engine) {
        this.engine = engine;
    }

    CompletableFuture<Boolean> begin(long grace) {
        StackReserve.ensure();
        var future = new LoopFuture<Boolean>(engine.lifecycle);
        long deadline = LoopClock.after(engine.clock.read(), grace);
        synchronized (this) {
            if (over) {
                future.complete(droppedNothing);
                return future;
            }
            waiting.add(future);
            long earliest = Math.min(engine.lifecycle.endOfGrace, deadline);
            engine.lifecycle.endOfGrace = earliest;
        }
        engine.limit.refuseAll();
        engine.request(Lifecycle.CLOSE_WHEN_IDLE);
        return future;
    }

    /** For the close, under the lock, when the last tasks have run: notes whether it is about to drop anything. */
    void takeStock() {
        Lifecycle lifecycle = engine.lifecycle;
        boolean idle = lifecycle.isRequested(Lifecycle.WAS_IDLE);
        if (!idle && lifecycle.isRequested(Lifecycle.CLOSE_WHEN_IDLE)) {
            engine.levels.takeInAllChanges(true); // What is in a lane may have been cancelled, or be a daemon.
        }
        idle = idle || holdsOnlyDaemons(engine.levels);
        synchronized (this) {
            droppedNothing = idle;
        }
    }

    /** Whether no timer or event is left that the close would drop, but for daemons. */
    private boolean holdsOnlyDaemons(Levels levels) {
        boolean none = engine.counts.keepingRunning() == 0
                && !levels.standard.timers.holdsTooNew()
                && levels.watcherLanes.size() == 0;
        for (Level level : levels.inUse()) {
            none = none && level.timerLanes.size() == 0 && !holdsActivation(level.submitted);
        }
        return none;
    }

    /** An activation from another thread counts as pending only once the loop has got to it. */
    private static boolean holdsActivation(Fifo submitted) {
        for (long position = submitted.head(); position < submitted.tail(); position++) {
            if (submitted.get(position) instanceof Activation activation
                    && !activation.event.options.daemon
                    && Word.isPending(activation.event.word())) {
                return true;
            }
        }
        return false;
    }

    /** For after the close. */
    void complete() {
        synchronized (this) {
            over = true;
        }
        for (int i = 0; i < waiting.size(); i++) {
            waiting.get(i).complete(droppedNothing);
        }
    }
}
