package io.tickloop.core;

import io.tickloop.core.support.Wrapper;
import org.jspecify.annotations.Nullable;

/** One run of a task on another thread than the loop's. It is what the workers are given. */
final class Handover implements Runnable, Wrapper {
    final TaskState task;

    // Its neighbours in the list of the Workers, under their monitor.
    @Nullable
    Handover older;

    @Nullable
    Handover newer;

    boolean listed;

    // Guarded by this object's monitor, so that an interrupt never outlasts the run.
    private @Nullable Thread runner;
    private boolean interrupted;

    Handover(TaskState task) {
        this.task = task;
    }

    @Override
    public void run() {
        if (task.executor.engine.lifecycle.isLoopThread()) {
            task.executor.workers.handBack(this);
        } else {
            perform();
        }
    }

    /** Runs the task on this thread, unless it has been withdrawn. */
    void perform() {
        if (begin()) {
            try {
                task.runClaimed();
            } finally {
                end();
            }
        }
    }

    /** Takes the place of a run that the workers have refused. */
    void refuse(Throwable refusal) {
        if (begin()) {
            try {
                task.executor.workers.reportRefusal(task, refusal);
                task.skip(refusal);
            } finally {
                end();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean begin() {
        if (task.handover != this || !task.claimQueued()) {
            return false;
        }
        runner = Thread.currentThread();
        return true;
    }

    private void end() {
        synchronized (this) {
            runner = null;
            if (interrupted) {
                Thread.interrupted();
            }
        }
        task.executor.workers.unlist(this);
    }

    synchronized void interrupt() {
        if (runner != null) {
            interrupted = true;
            runner.interrupt();
        }
    }

    synchronized @Nullable Thread runner() {
        return runner;
    }

    @Override
    public @Nullable Object wrapped() {
        return task.wrapped();
    }
}
