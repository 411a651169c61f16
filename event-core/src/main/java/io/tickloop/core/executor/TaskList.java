package io.tickloop.core.executor;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one executor that may still run, for a shutdown to find. It cannot ask the loop, which may be stuck in
 * one of them. It is a linked list through the tasks, so it allocates nothing. It is thread-safe.
 *
 * <p>A thread that submits a task does not touch the list. The loop lists the task some time after it has taken it out
 * of the inbox, unless it has run by then. A shutdown first {@linkplain #close closes} the list, then lists the tasks
 * that are still in the inbox, and then {@linkplain #seal seals} it. How each race ends:
 *
 * <ul>
 *   <li><b>Submit against shutdown.</b> The submitter offers its task and then looks whether the list is closed. If
 *       not, the shutdown will find the task in the inbox. If so, the submitter lists it. Whoever comes with an
 *       unlisted task after the seal, be it the loop, marks the task as refused.
 *   <li><b>The end of a task against shutdown.</b> A cancel, or the end of a run, leaves it to the loop to unlist the
 *       task later, unless it then finds the list closed. A shutdown goes through all tasks after closing, so one of
 *       the two sees the other.
 * </ul>
 *
 * <p>Without workers it is guarded by the inbox's lock, which the loop takes once for many tasks.
 */
final class TaskList {
    /** What the loop writes for each task sits in the middle of an array, off the cache lines that producers read. */
    private static final int MIDDLE = 16;

    private final Object lock;

    private final Runnable whenEmpty;

    private volatile boolean closed;

    // Guarded by the lock.
    private final @Nullable Task[] newest = new Task[2 * MIDDLE];
    private boolean sealed;

    /** The task that {@link #forEach} shows next. */
    private @Nullable Task cursor;

    /** The action runs, perhaps more than once, when the list is sealed and empty. */
    TaskList(Object lock, Runnable whenEmpty) {
        this.lock = lock;
        this.whenEmpty = whenEmpty;
    }

    /** Lists a task that may still run, and unlists one that will not. */
    void update(Task task) {

        boolean late = false;
        boolean emptied = false;
        synchronized (lock) {
            if (task.isOver()) {
                emptied = unlink(task) && sealed && newest[MIDDLE] == null;
            } else if (!isListed(task)) {
                late = sealed;
                if (!late) {
                    link(task);
                }
            }
        }
        if (late) {
            task.withdraw(Task.REFUSED);
        } else if (emptied) {
            whenEmpty.run();
        }
    }

    /** The oldest task links to itself, so the loop may ask this of its own task without the lock. */
    static boolean isListed(Task task) {
        return task.older() != null;
    }

    private void link(Task task) {
        Task older = newest[MIDDLE];
        task.setOlder(older == null ? task : older);
        if (older != null) {
            older.setNewer(task);
        }
        newest[MIDDLE] = task;
    }

    /** Returns whether it was listed. */
    @SuppressWarnings("ReferenceEquality")
    private boolean unlink(Task task) {
        if (!isListed(task)) {
            return false;
        }
        Task older = olderThan(task);
        Task newer = task.newer();
        if (task == cursor) {
            cursor = older;
        }
        if (older != null) {
            older.setNewer(newer);
        }
        if (newer == null) {
            newest[MIDDLE] = older;
        } else {
            newer.setOlder(older == null ? newer : older);
        }
        task.setOlder(null);
        task.setNewer(null);
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Task olderThan(Task task) {
        return task.older() == task ? null : task.older();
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
            empty = newest[MIDDLE] == null;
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

    /** Shows each task of a sealed list, the newest first. The action runs outside the lock, so the loop goes on. */
    synchronized void forEach(Consumer<Task> action) {
        synchronized (lock) {
            cursor = newest[MIDDLE];
        }
        for (Task task = next(); task != null; task = next()) {
            action.accept(task);
        }
    }

    private @Nullable Task next() {
        synchronized (lock) {
            Task task = cursor;
            cursor = task == null ? null : olderThan(task);
            return task;
        }
    }
}
