package io.tickloop.core.engine;

import io.tickloop.core.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A task in the inbox. A producer that finds the base closed after its offer cannot know whether the loop's last look
 * came before or after. So both try to take the task: if the loop gets it, it runs, and if the producer does, it is
 * refused.
 */
final class SubmittedTask {
    private static final VarHandle TASK = Handles.field(MethodHandles.lookup(), "task", Runnable.class);

    @SuppressWarnings("unused") // Used through TASK.
    private @Nullable Runnable task;

    SubmittedTask(Runnable task) {
        this.task = task;
    }

    /** Returns the task to the first caller, and null to any other. */
    @Nullable
    Runnable take() {
        return (Runnable) TASK.getAndSet(this, (Runnable) null);
    }
}
