package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.Padded;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The user's executor on which tasks run in place of the loop, if there is one, and a list of the runs that other
 * threads have. Any thread may use it. Its monitor comes after the loop's lock.
 */
final class Workers extends Padded {
    private final @Nullable Executor pool;
    private final Engine engine;

    /** The list is linked through its entries, and guarded by this object's monitor. */
    private @Nullable Handover newest;

    /** What the loop's thread is handing over, until the workers hand it back. Only that thread uses it. */
    private @Nullable Handover handingOver;

    Workers(@Nullable Executor pool, Engine engine) {
        this.pool = pool;
        this.engine = engine;
    }

    boolean exist() {
        return pool != null;
    }

    // ---- The list.

    synchronized Handover list(TaskState task) {
        var handover = new Handover(task);
        handover.listed = true;
        handover.older = newest;
        if (newest != null) {
            newest.newer = handover;
        }
        newest = handover;
        return handover;
    }

    /** For a new task. A shutdown sets its flag before it reads the list, so a task that gets in is found. */
    synchronized @Nullable Handover listUnlessShutDown(TaskState task) {
        if (task.executor.isShutdown()) {
            return null;
        }
        task.handover = list(task);
        return task.handover;
    }

    synchronized void unlist(Handover handover) {
        if (!handover.listed) {
            return;
        }
        if (handover.newer == null) {
            newest = handover.older;
        } else {
            handover.newer.older = handover.older;
        }
        if (handover.older != null) {
            handover.older.newer = handover.newer;
        }
        handover.listed = false;
        handover.older = null;
        handover.newer = null;
    }

    /** The oldest first. */
    synchronized List<Handover> listed() {
        List<Handover> all = new ArrayList<>();
        for (Handover handover = newest; handover != null; handover = handover.older) {
            all.add(handover);
        }
        Collections.reverse(all);
        return all;
    }

    // ---- Handing over.

    /** Hands a run over, or throws what the workers refuse it with. */
    void execute(Handover handover) {
        Executor workers = requireNonNull(pool);
        if (!engine.lifecycle.isLoopThread()) {
            workers.execute(handover);
            return;
        }
        Handover outer = handingOver; // The workers' code may submit a task too.
        handingOver = handover;
        try {
            workers.execute(handover);
            if (handingOver == null) {
                throw handedBack();
            }
        } finally {
            handingOver = outer;
        }
    }

    /** Hands over a run that has come due, and so has no caller to throw to. */
    void executeDue(Handover handover) {
        try {
            execute(handover);
        } catch (RuntimeException | Error refusal) {
            handover.refuse(refusal);
        }
    }

    /** Called in place of a run on the loop's thread, where the task might block all others. */
    void handBack(Handover handover) {
        if (handover.equals(handingOver)) {
            handingOver = null;
        } else {
            handover.refuse(handedBack());
        }
    }

    private static RejectedExecutionException handedBack() {
        return new RejectedExecutionException(
                "The workers have handed a task back on the loop's thread, which must not block:"
                        + " give them an unbounded queue, or a policy that throws in place of CallerRunsPolicy");
    }

    /** Tells the error handler on the loop's thread, or on this one if there is no way there. It throws nothing. */
    void report(Object work, Throwable error) {
        if (!engine.lifecycle.isLoopThread()) {
            try {
                engine.execute(() -> engine.errors.workerFailed(work, error), false);
                return;
            } catch (RuntimeException | Error noWay) {
                // The base is closed, or the heap is full.
            }
        }
        engine.errors.callbackFailed(work, error);
    }
}
