package io.tickloop.timer.wheel;

/** Takes entries, on the queue's thread. */
@FunctionalInterface
interface EntrySink {
    void accept(long key, int handle);
}
