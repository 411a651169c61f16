package io.tickloop.core;

import io.tickloop.CloseHook;
import org.jspecify.annotations.Nullable;

/** The tasks that run when a base closes, in a linked list from the newest to the oldest. It is thread-safe. */
final class CloseHooks {
    private final Lifecycle lifecycle;
    private @Nullable Hook newest;

    private final class Hook implements CloseHook {
        private @Nullable Runnable task;
        private @Nullable Hook older;
        private @Nullable Hook newer;

        Hook(Runnable task) {
            this.task = task;
        }

        @Override
        public boolean cancel() {
            return remove(this) != null;
        }
    }

    CloseHooks(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    /** The close is requested before the hooks are taken, under this monitor, so one that gets in is sure to run. */
    synchronized CloseHook add(Runnable task) {
        lifecycle.checkOpen();
        var hook = new Hook(task);
        hook.older = newest;
        if (newest != null) {
            newest.newer = hook;
        }
        newest = hook;
        return hook;
    }

    /** Takes the newest task, or returns null if none is left. */
    synchronized @Nullable Runnable poll() {
        return newest == null ? null : remove(newest);
    }

    private synchronized @Nullable Runnable remove(Hook hook) {
        Runnable task = hook.task;
        if (task == null) {
            return null;
        }
        if (hook.newer == null) {
            newest = hook.older;
        } else {
            hook.newer.older = hook.older;
        }
        if (hook.older != null) {
            hook.older.newer = hook.newer;
        }
        hook.task = null;
        hook.older = null;
        hook.newer = null;
        return task;
    }
}
