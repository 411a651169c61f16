package io.tickloop.core.event;

import io.tickloop.Ready;
import io.tickloop.core.support.Text;

/** A timer that runs a {@link Runnable}, with no adapter object in between. */
public final class TaskEvent extends CoreEvent {
    private final Runnable task;

    public TaskEvent(Engine engine, Runnable task) {
        super(engine.plainTimer);
        this.task = task;
    }

    @Override
    protected void invoke(Ready ready) {
        task.run();
    }

    @Override
    protected String describe() {
        return "timer of " + Text.origin(task);
    }
}
