package io.tickloop.core.engine;

/** A submission that the loop carries out as it takes it in. Unlike a task, it is dropped at close. */
public abstract class Command {
    public abstract void apply();
}
