package io.tickloop.core.executor;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one executor that may still run, for a shutdown to find. It cannot ask the loop, which may be stuck in
 * one of them. It is a linked list through the tasks, so it allocates nothing. It is thread-safe.
 *
 * <p>A thread that submits a task does not touch the list. The loop lists the task as it takes it out of the inbox. A
 * shutdown first {@linkplain #close closes} the list, then lists the tasks that are still in the inbox, and then
 * {@linkplain #seal seals} it. How each race ends:
 *
 * <ul>
 *   <li><b>Submit against shutdown.</b> The submitter offers its task and then looks whether the list is closed. If
 *       not, the shutdown will find the task in the inbox. If so, the submitter lists it. Whoever comes with an
 *       unlisted task after the seal, be it the loop, marks the task as refused.
 *   <li><b>Cancel against shutdown.</b> A cancel leaves it to the loop to unlist the task, unless it then finds the
 *       list closed. A shutdown goes through all tasks after closing, so one of the two sees the other.
 * </ul>
 */
final class TaskList {
    private final Object lock;
    private final Runnable whenEmpty;

    private volatile boolean closed;

    // Guarded by the lock.
    private @Nullable TaskState oldest;
    private @Nullable TaskState newest;
    private int size;
    private boolean sealed;

    /** The task that {@link #forEach} shows next. */
    private @Nullable TaskState cursor;

    /** The action runs, perhaps more than once, when the list is sealed and empty. */
    TaskList(Object lock, Runnable whenEmpty) {
        this.lock = lock;
        this.whenEmpty = whenEmpty;
    }

    /** Lists a task that may still run, and unlists one that will not. */
    @SuppressWarnings("ReferenceEquality")
    void update(TaskState task) {
        boolean late = false;
        boolean emptied = false;
        synchronized (lock) {
            boolean listed = task.newer != null || task == newest;
            if (task.isOver()) {
                if (listed) {
                    unlink(task);
                    emptied = sealed && size == 0;
                }
            } else if (!listed && sealed) {
                late = true;
            } else if (!listed) {
                link(task);
            }
        }
        if (late) {
            task.withdraw(TaskState.REFUSED);
        } else if (emptied) {
            whenEmpty.run();
        }
    }

    private void link(TaskState task) {
        task.older = newest;
        if (newest == null) {
            oldest = task;
        } else {
            newest.newer = task;
        }
        newest = task;
        size++;
    }

    @SuppressWarnings("ReferenceEquality")
    private void unlink(TaskState task) {
        if (task == cursor) {
            cursor = task.newer;
        }
        if (task.older == null) {
            oldest = task.newer;
        } else {
            task.older.newer = task.newer;
        }
        if (task.newer == null) {
            newest = task.older;
        } else {
            task.newer.older = task.older;
        }
        task.older = null;
        task.newer = null;
        size--;
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Lets no further task in. The list has been closed. */
    void seal() {
        boolean empty;
        synchronized (lock) {
            sealed = true;
            empty = size == 0;
        }
        if (empty) {
            whenEmpty.run();
        }
    }

    boolean isSealed() {
        synchronized (lock) {
            return sealed;
        }
    }

    int size() {
        synchronized (lock) {
            return size;
        }
    }

    /** Shows each task of a sealed list, the oldest first. The action runs outside the lock, so the loop goes on. */
    synchronized void forEach(Consumer<TaskState> action) {
        synchronized (lock) {
            cursor = oldest;
        }
        for (TaskState task = next(); task != null; task = next()) {
            action.accept(task);
        }
    }

    private @Nullable TaskState next() {
        synchronized (lock) {
            TaskState task = cursor;
            cursor = task == null ? null : task.newer;
            return task;
        }
    }
}
