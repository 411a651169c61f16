package io.tickloop.core.executor;

import io.tickloop.core.event.Details;
import io.tickloop.core.event.Engine;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** The details that all tasks of one executor share. A task gets its own when it repeats, or a thread waits for it. */
final class TaskDetails extends Details {
    final LoopExecutor executor;

    /** Opens when the task is done. Shared details have none. */
    final @Nullable CountDownLatch done;

    TaskDetails(Engine engine, LoopExecutor executor, boolean shared) {
        super(engine, shared);
        this.executor = executor;
        this.done = shared ? null : new CountDownLatch(1);
    }

    @Override
    protected Details unshared() {
        return new TaskDetails(engine, executor, false);
    }
}
