package io.tickloop.core.executor;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The tasks that one call of {@code shutdownNow} takes back. A withdrawn task exists nowhere else, so the list gets its
 * memory before the first is withdrawn. If that fails, the call can be repeated.
 */
final class Withdrawal {
    /** Room for tasks that had claimed a slot, and were not yet in it, when the others were counted. */
    private static final int LATECOMERS = 256;

    private final ArrayList<Runnable> tasks = new ArrayList<>();
    private final Comparator<Runnable> byDeadline = Comparator.comparingLong(task -> ((TrackedTask) task).deadline());
    private int counted;

    /** The registry has to be sealed. */
    void takeFrom(TaskRegistry registry) {
        registry.forEach(task -> counted++);
        tasks.ensureCapacity(counted + LATECOMERS);
        registry.forEach(this::take);
    }

    private void take(TrackedTask task) {
        tasks.ensureCapacity(tasks.size() + 1);
        if (task.withdraw(TrackedTask.CANCELLED | TrackedTask.HANDED_BACK)) {
            tasks.add(task);
        } else {
            task.stopRepeating();
        }
    }

    /** Returns the tasks in the order in which they were due. Call it once. */
    List<Runnable> asSubmitted() {
        try {
            Collections.reverse(tasks);
            tasks.sort(byDeadline);
        } catch (OutOfMemoryError ignored) {
            // The sort allocates between its merges, so the list is whole, and only its order is lost.
        }
        for (int i = 0; i < tasks.size(); i++) {
            tasks.set(i, ((TrackedTask) tasks.get(i)).asSubmitted());
        }
        return tasks;
    }
}
