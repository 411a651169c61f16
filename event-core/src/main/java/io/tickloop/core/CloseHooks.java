package io.tickloop.core;

import io.tickloop.CloseHook;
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
        lifecycle.checkOpen();
        Long number = added++;
        CloseHook hook = () -> remove(number) != null;
        tasks.put(number, task);
        return hook;
    }

    /** Takes the newest task, or returns null if none is left. */
    synchronized @Nullable Runnable poll() {
        return tasks.isEmpty() ? null : remove(tasks.lastKey());
    }

    private synchronized @Nullable Runnable remove(Long number) {
        return tasks.remove(number);
    }
}
