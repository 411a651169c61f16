package io.tickloop.core;

/** A submission that the loop carries out as it takes it in. Unlike a task, it is dropped at close. */
abstract class Command {
    abstract void apply();
}
