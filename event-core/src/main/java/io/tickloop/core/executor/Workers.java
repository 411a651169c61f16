package io.tickloop.core.executor;

import io.tickloop.core.event.Engine;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** The user's executor on which tasks run in place of the loop. Any thread may use it. */
final class Workers {
    private final Executor executor;
    private final Engine engine;

    /** The task that the loop's thread is handing over, until the workers hand it back. Only that thread uses it. */
    private @Nullable Task handingOver;

    Workers(Executor executor, Engine engine) {
        this.executor = executor;
        this.engine = engine;
    }

    /** Hands a task over, or throws what the workers refuse it with. */
    void execute(Task task) {
        if (!engine.lifecycle.isLoopThread()) {
            executor.execute(task);
            return;
        }
        Task outer = handingOver; // The workers' code may submit a task too.
        handingOver = task;
        try {
            executor.execute(task);
            if (handingOver == null) {
                throw handedBack();
            }
        } finally {
            handingOver = outer;
        }
    }

    /** Hands over a task that has come due, and so has no caller to throw to. */
    void executeDue(Task task) {
        try {
            execute(task);
        } catch (RuntimeException | Error refusal) {
            task.refuse(refusal);
        }
    }

    /** Called in place of a run on the loop's thread, where the task might block all others. */
    void handBack(Task task) {
        if (task.equals(handingOver)) {
            handingOver = null;
        } else {
            task.refuse(handedBack());
        }
    }

    private static RejectedExecutionException handedBack() {
        return new RejectedExecutionException(
                "The workers have handed a task back on the loop's thread, which must not block:"
                        + " give them an unbounded queue, or a policy that throws in place of CallerRunsPolicy");
    }

    /** Tells the error handler on the loop's thread, or on this one if there is no way there. It throws nothing. */
    void report(Object work, Throwable error) {
        try {
            engine.executeUnlimited(() -> engine.errors.workerFailed(work, error));
        } catch (RuntimeException | Error noWay) {
            engine.errors.taskFailed(work, error);
        }
    }
}
