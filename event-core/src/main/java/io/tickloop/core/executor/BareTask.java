package io.tickloop.core.executor;

import io.tickloop.core.event.TaskDoor;

/** What was given to {@code execute}. Nobody holds a future of it, so a failure goes to the error handler. */
final class BareTask extends TrackedTask {
    private final Runnable command;

    BareTask(TaskDoor door, Runnable command) {
        super(door);
        this.command = command;
    }

    @Override
    void submit() {
        door.executeInOrder(this);
    }

    @Override
    int perform() {
        try {
            command.run();
            return SUCCEEDED;
        } catch (Throwable error) {
            door.reportFailure(command, error);
            return FAILED;
        }
    }

    @Override
    Runnable asSubmitted() {
        return command;
    }

    @Override
    public Object wrapped() {
        return command;
    }
}
