package io.tickloop.core;

import io.tickloop.Ready;
import io.tickloop.core.support.Text;

/** A timer that runs a {@link Runnable}, with no adapter object in between. */
final class TaskEvent extends CoreEvent {
    private final Runnable task;

    TaskEvent(Engine engine, Runnable task) {
        super(engine.plainTimer);
        this.task = task;
    }

    @Override
    void invoke(Ready ready) {
        task.run();
    }

    @Override
    String describe() {
        return "timer of " + Text.origin(task);
    }
}
