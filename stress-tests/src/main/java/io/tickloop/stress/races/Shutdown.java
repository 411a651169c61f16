package io.tickloop.stress.races;

import java.util.concurrent.ExecutorService;

/** The two ways to shut an executor down. */
enum Shutdown {
    SHUTDOWN,
    SHUTDOWN_NOW;

    /** Shuts the executor down, and returns whether that has handed back any task. */
    boolean handsBackATask(ExecutorService executor) {
        if (this == SHUTDOWN_NOW) {
            return !executor.shutdownNow().isEmpty();
        }
        executor.shutdown();
        return false;
    }
}
