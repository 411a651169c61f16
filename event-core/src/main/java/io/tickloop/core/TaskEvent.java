package io.tickloop.core;

import io.tickloop.Ready;

/** A timer that runs a {@link Runnable}, with no adapter object in between. */
final class TaskEvent extends CoreEvent {
    private final Runnable task;

    TaskEvent(Loop loop, Runnable task) {
        super(loop.plainTimer);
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
