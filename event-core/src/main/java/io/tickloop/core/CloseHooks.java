package io.tickloop.core;

import io.tickloop.CloseHook;
import io.tickloop.core.support.StackReserve;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tasks that run when a base closes, the newest first. It is thread-safe, and only an add needs memory. */
final class CloseHooks {
    private final Lifecycle lifecycle;
    private final TreeMap<Long, Runnable> tasks = new TreeMap<>();
    private long added;

    CloseHooks(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    /** The close is requested before the hooks are taken, under this monitor, so one that gets in is sure to run. */
    synchronized CloseHook add(Runnable task) {
        StackReserve.ensure();
        lifecycle.checkOpen();
        Long number = added++;
        CloseHook hook = () -> cancel(number);
        tasks.put(number, task);
        return hook;
    }

    /** Takes the newest task, or returns null if none is left. */
    synchronized @Nullable Runnable poll() {
        return tasks.isEmpty() ? null : tasks.remove(tasks.lastKey());
    }

    private synchronized boolean cancel(Long number) {
        StackReserve.ensure();
        return tasks.remove(number) != null;
    }
}
